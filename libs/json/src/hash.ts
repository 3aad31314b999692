import { hash } from 'node:crypto';

export const sha256 = (bytes: string | Uint8Array): string => `sha256:${hash('sha256', bytes)}`;
