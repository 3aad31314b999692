import { headerOf, type HttpRequest } from '@metaledger/http';
import { Refusal } from '@metaledger/model';

/** The address that the caller used, which a proxy passes on. */
export function ownOriginOf(request: HttpRequest): URL {
  const first = (name: string): string | undefined => headerOf(request, name)?.split(',', 1)[0]?.trim();
  const isSecure = first('x-forwarded-proto') === 'https' || 'encrypted' in request.raw.socket;
  const origin = `${isSecure ? 'https' : 'http'}://${first('x-forwarded-host') ?? first('host') ?? 'localhost'}`;
  if (!URL.canParse(origin) || origin.includes('@'))
    throw new Refusal('INVALID_REQUEST', 'The Host header is not valid.');
  return new URL(origin);
}
