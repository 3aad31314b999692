import { readFile } from 'node:fs/promises';
import { extname } from 'node:path';
import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import { Refusal } from '@metaledger/catalog';
import { headerOf, type HttpRequest } from '../http/platform';
import { CustomReply } from '../http/responder';

interface StaticFile {
  bytes: Buffer;
  extension: string;
  gzipped?: Buffer;
}

const TYPES: Record<string, string> = {
  '.js': 'text/javascript; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.svg': 'image/svg+xml',
};

/** The few files that ship in the package, each read and compressed once. */
export class StaticFiles {
  private readonly files = new Map<string, StaticFile>();

  async read(path: string): Promise<StaticFile> {
    const known = this.files.get(path);
    if (known) return known;
    const bytes = await readFile(path).catch(() => {
      throw new Refusal('RESOURCE_NOT_FOUND', 'There is no such file.');
    });
    const file = { bytes, extension: extname(path), gzipped: await promisify(gzip)(bytes) };
    this.files.set(path, file);
    return file;
  }
}

export const escapeHtml = (text: string): string =>
  text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);

function replyWith(body: string | Buffer, headers: Record<string, string>): CustomReply {
  return new CustomReply((response) => {
    for (const [name, value] of Object.entries(headers)) response.header(name, value);
    response.send(body);
  });
}

export const pageReply = (html: string, styleSource: string): CustomReply =>
  replyWith(html, {
    'content-type': 'text/html; charset=utf-8',
    'content-security-policy': `default-src 'none'; script-src 'self'; style-src 'self' ${styleSource}; img-src 'self' data:; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'`,
    'x-frame-options': 'DENY',
    'referrer-policy': 'no-referrer',
    'cross-origin-opener-policy': 'same-origin',
  });

export function assetReply(
  { bytes, extension, gzipped }: StaticFile,
  request: HttpRequest,
  cacheControl: string,
): CustomReply {
  const headers = {
    'content-type': TYPES[extension] ?? 'application/octet-stream',
    'cache-control': cacheControl,
    vary: 'accept-encoding',
  };
  const compress = gzipped && /\bgzip\b/.test(headerOf(request, 'accept-encoding') ?? '');
  return compress ? replyWith(gzipped, { ...headers, 'content-encoding': 'gzip' }) : replyWith(bytes, headers);
}
