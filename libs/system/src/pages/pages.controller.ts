import { randomBytes } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { Controller, Get, Inject, Req } from '@nestjs/common';
import { API, type HttpRequest, Mount, Public, RawReply } from '@metaledger/http';
import { CONSOLE_FOLDER, type MetaledgerOptions, OPTIONS } from '@metaledger/platform';
import { DOCS_SCRIPT, docsPage } from './docs-page';
import { escapeHtml, filesIn, noSuchPage, pageReply } from './page-replies';

const SWAGGER_FILES = ['swagger-ui.css', 'swagger-ui-bundle.js'];
const consoleFile = filesIn(join(CONSOLE_FOLDER, 'assets'), 'public, max-age=31536000, immutable');
const swaggerFile = filesIn(dirname(require.resolve('swagger-ui-dist/package.json')), 'public, max-age=3600');

/** The console and the API's page. */
@Controller()
export class PagesController {
  constructor(
    @Inject(OPTIONS) private readonly options: MetaledgerOptions,
    private readonly mount: Mount,
  ) {}

  // Fastify tells `/console/` from `/console`, and takes the first for an empty view.
  @Get(['console', 'console/:view'])
  @Public()
  async console(@Req() request: HttpRequest): Promise<RawReply> {
    if (this.options.console === false) throw noSuchPage();
    const mount = escapeHtml(this.mount.path);
    // The editor adds its styles at run time, under this nonce.
    const nonce = randomBytes(16).toString('base64');
    const page = (await readFile(join(CONSOLE_FOLDER, 'index.html'), 'utf8'))
      .replaceAll('"./assets/', () => `"${mount}/console/assets/`)
      .replaceAll('__API_BASE__', () => `${mount}/${API}`)
      .replaceAll('__CSP_NONCE__', nonce);
    return pageReply(request, page, `'nonce-${nonce}'`);
  }

  @Get('console/assets/:file')
  @Public()
  consoleAsset(@Req() request: HttpRequest): RawReply {
    if (this.options.console === false) throw noSuchPage();
    return consoleFile(request, request.params.file ?? '');
  }

  @Get(['docs', 'docs/:file'])
  @Public()
  docs(@Req() request: HttpRequest): RawReply {
    const { file = '' } = request.params;
    if (this.options.docs === false) throw noSuchPage();
    // Swagger UI styles its elements inline.
    if (file === '') return pageReply(request, docsPage(escapeHtml(this.mount.path)), "'unsafe-inline'");
    if (file === 'start.js') return RawReply.text('text/javascript; charset=utf-8', DOCS_SCRIPT);
    if (!SWAGGER_FILES.includes(file)) throw noSuchPage();
    return swaggerFile(request, file);
  }
}
