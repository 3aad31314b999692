import { headerOf, type HttpRequest } from '@metaledger/http';
import { Refusal } from '@metaledger/model';

/**
 * A page of any origin can make a browser POST a form or plain text, with the user's cookies and without asking the
 * server first. Any other write needs a preflight, which the host's CORS settings answer.
 */
export function refuseForgery(request: HttpRequest): void {
  if (request.method !== 'POST' || !hasAmbientCredentials(request) || !isFromAnotherOrigin(request)) return;
  if (/^\s*application\/json/i.test(request.headers['content-type'] ?? '')) return;
  throw new Refusal('FORBIDDEN', 'A POST from another origin must have "Content-Type: application/json".');
}

const hasAmbientCredentials = ({ headers: { cookie, authorization = '' } }: HttpRequest): boolean =>
  cookie !== undefined || /^(Basic|Digest|Negotiate|NTLM) /i.test(authorization);

function isFromAnotherOrigin(request: HttpRequest): boolean {
  const site = headerOf(request, 'sec-fetch-site');
  if (site !== undefined) return site !== 'same-origin' && site !== 'none';
  // Over plain HTTP, browsers send only this.
  const { origin, host } = request.headers;
  return origin !== undefined && origin.replace(/^https?:\/\//, '') !== host;
}
