import { hash, timingSafeEqual } from 'node:crypto';

/** A token is 256 random bits, so a fast hash is enough. */
export const digest = (token: string): string => hash('sha256', token);

export const sameDigest = (left: string, right: string): boolean =>
  left.length === right.length && timingSafeEqual(Buffer.from(left), Buffer.from(right));
