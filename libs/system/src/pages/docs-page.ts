import { API } from '@metaledger/http';

export const docsPage = (mount: string): string => `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8" />
    <meta name="viewport" content="width=device-width, initial-scale=1" />
    <title>Metaledger API</title>
    <link rel="icon" href="data:," />
    <link rel="stylesheet" href="${mount}/docs/swagger-ui.css" />
  </head>
  <body>
    <main id="docs" data-document="${mount}/${API}/openapi.json"></main>
    <script src="${mount}/docs/swagger-ui-bundle.js"></script>
    <script src="${mount}/docs/start.js"></script>
  </body>
</html>`;

/** With no `validatorUrl: null`, Swagger UI would show the document's address to an outside service. */
export const DOCS_SCRIPT = `const domNode = document.getElementById('docs');
SwaggerUIBundle({ domNode, url: domNode.dataset.document, validatorUrl: null, deepLinking: true });`;
