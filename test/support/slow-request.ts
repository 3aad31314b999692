import { once } from 'node:events';
import { request } from 'node:http';
import type { Client } from './client';

/** Sends the headers of a request now, and its body when told. */
export function slowRequest(sandbox, { url, token }: Client, method, route, length) {
  const sending = request(`${url}/api/v1${route}`, {
    method,
    headers: { ...(token && { authorization: `Bearer ${token}` }), ...(length && { 'content-length': length }) },
  });
  sending.on('error', () => undefined).flushHeaders();
  sandbox.defer(() => sending.destroy());
  return {
    sending,
    status: once(sending, 'response').then(
      ([response]) => response.resume().statusCode,
      () => 0,
    ),
  };
}
