import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { Refusal } from '@metaledger/catalog';
import { Inject } from '@nestjs/common';
import { ApiController, Routes } from '../http/api-controller';
import { Mount } from '../http/mount';
import type { CustomReply } from '../http/responder';
import { type Call, Route } from '../http/route';
import { docsPage, DOCS_SCRIPT } from '../openapi/docs-page';
import { API, type MetaledgerOptions, OPTIONS } from '../options';
import { CONSOLE_FOLDER } from '../package-files';
import { assetReply, escapeHtml, pageReply, StaticFiles } from '../pages/static-files';

const PAGE = {
  method: 'GET',
  needs: 'nothing',
  summary: 'A static page',
  reply: { contentType: 'text/html' },
} as const;
const SWAGGER_FILES = ['swagger-ui.css', 'swagger-ui-bundle.js'];

/** The console and the API's page. Both load nothing from other hosts. */
@ApiController('')
export class PagesController extends Routes {
  @Inject(OPTIONS) private readonly options!: MetaledgerOptions;
  @Inject(Mount) private readonly mount!: Mount;
  private readonly files = new StaticFiles();

  // Fastify tells `/console/` from `/console`, and takes the first for an empty view.
  @Route({ ...PAGE, path: 'console', aliases: ['console/:view'], id: 'console' })
  async console(): Promise<CustomReply> {
    this.assertOn('console');
    const mount = escapeHtml(this.mount.path);
    // The editor adds its styles at run time, under this nonce.
    const nonce = randomBytes(16).toString('base64');
    const page = (await this.files.read(join(CONSOLE_FOLDER, 'index.html'))).bytes
      .toString()
      .replaceAll('"./assets/', () => `"${mount}/console/assets/`)
      .replaceAll('__API_BASE__', () => `${mount}/${API}`)
      .replaceAll('__CSP_NONCE__', nonce);
    return pageReply(page, `'nonce-${nonce}'`);
  }

  @Route({ ...PAGE, path: 'console/assets/:file', id: 'consoleAsset' })
  async consoleAsset({ params: { file }, request }: Call<'file'>): Promise<CustomReply> {
    this.assertOn('console');
    if (!/^\w[\w.-]*$/.test(file)) throw notFound();
    return assetReply(
      await this.files.read(join(CONSOLE_FOLDER, 'assets', file)),
      request,
      'public, max-age=31536000, immutable',
    );
  }

  @Route({ ...PAGE, path: 'docs', id: 'docs' })
  docs(): CustomReply {
    this.assertOn('docs');
    return this.docsPage();
  }

  @Route({ ...PAGE, path: 'docs/:file', id: 'docsAsset' })
  async docsAsset({ params: { file }, request }: Call<'file'>): Promise<CustomReply> {
    this.assertOn('docs');
    if (file === '') return this.docsPage();
    if (file === 'start.js')
      return assetReply({ bytes: Buffer.from(DOCS_SCRIPT), extension: '.js' }, request, 'no-cache');
    if (!SWAGGER_FILES.includes(file)) throw notFound();
    return assetReply(
      await this.files.read(require.resolve(`swagger-ui-dist/${file}`)),
      request,
      'public, max-age=3600',
    );
  }

  private docsPage(): CustomReply {
    // Swagger UI styles its elements inline.
    return pageReply(docsPage(escapeHtml(this.mount.path)), "'unsafe-inline'");
  }

  private assertOn(page: 'console' | 'docs'): void {
    if (this.options[page] === false) throw notFound();
  }
}

const notFound = (): Refusal => new Refusal('RESOURCE_NOT_FOUND', 'There is no such page.');
