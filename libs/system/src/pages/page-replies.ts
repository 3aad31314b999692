import { existsSync } from 'node:fs';
import type { IncomingMessage } from 'node:http';
import { join } from 'node:path';
import helmet from 'helmet';
import sirv from 'sirv';
import { type HttpRequest, RawReply, takeOver } from '@metaledger/http';
import { Refusal } from '@metaledger/model';

export const noSuchPage = (): Refusal => new Refusal('RESOURCE_NOT_FOUND', 'There is no such page.');

export const escapeHtml = (text: string): string =>
  text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);

/** A page that may load nothing from other hosts. Whether a domain demands HTTPS is for its owner to say. */
export function pageReply(request: HttpRequest, html: string, styleSource: string): RawReply {
  const [self, none] = ["'self'", "'none'"];
  const directives = {
    ...{ defaultSrc: none, baseUri: none, formAction: none, frameAncestors: none },
    ...{ scriptSrc: self, connectSrc: self, styleSrc: [self, styleSource], imgSrc: [self, 'data:'] },
  };
  const secure = helmet({
    contentSecurityPolicy: { useDefaults: false, directives },
    xFrameOptions: { action: 'deny' },
    strictTransportSecurity: false,
    originAgentCluster: false,
  });
  return new RawReply((response) => {
    secure(request.raw, response.raw, () => RawReply.text('text/html; charset=utf-8', html).write(response));
  });
}

/** Serves the files of a folder that ships in the package. A missing one is thrown as a refusal. */
export function filesIn(folder: string, cacheControl: string): (request: HttpRequest, file: string) => RawReply {
  // With `dev`, each request looks at the disk, so a rebuild beside a running node cannot make it read a lost file.
  const serve = sirv(folder, {
    dev: true,
    gzip: true,
    setHeaders: (raw) => raw.setHeader('cache-control', cacheControl),
  });
  return ({ headers }, file) => {
    if (!/^\w[\w.-]*\.(js|css|svg)$/.test(file) || !existsSync(join(folder, file))) throw noSuchPage();
    const request = { url: `/${file}`, headers: { 'accept-encoding': headers['accept-encoding'] } };
    return new RawReply((response) => serve(request as IncomingMessage, takeOver(response)));
  };
}
