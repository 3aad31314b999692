import { hash } from 'node:crypto';

/** A token is 256 random bits, so a fast hash is enough. */
export const digest = (token: string): string => hash('sha256', token);

/** Takes the same time wherever two digests differ. `timingSafeEqual` would too, but needs a Buffer for each request. */
export function sameDigest(left: string, right: string): boolean {
  let difference = left.length ^ right.length;
  for (let at = 0; at < left.length; at++) difference |= left.charCodeAt(at) ^ right.charCodeAt(at);
  return difference === 0;
}
