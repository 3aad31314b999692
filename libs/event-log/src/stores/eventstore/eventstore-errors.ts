import { LogNeedsRepair, LogUnavailable, reasonOf } from '../../errors';
import type { EventStoreSettings } from './eventstore-url';

const UNAUTHENTICATED = 16;

export const VERIFY_IS_ALWAYS_ON = 'tlsVerifyCert=false has no effect with this client: give the CA as tlsCAFile';

export const typeOf = (error: unknown): string => (error as { type?: string }).type ?? '';

export class AccessDenied extends LogNeedsRepair {}

export const deleted = (stream: string): LogNeedsRepair =>
  new LogNeedsRepair(
    `The EventStoreDB stream ${stream} was deleted, and cannot start again. Restore a backup, or start anew, under another streamPrefix in the URL.`,
  );

/** Says what to change, where a failed call shows that. `right` is what the call needed on the stream. */
export function explain(
  error: unknown,
  stream: string,
  right: 'read' | 'write',
  { usesTls, asksNotToVerify }: EventStoreSettings,
): LogUnavailable {
  if (error instanceof LogUnavailable) return error;
  const [type, reason] = [typeOf(error), reasonOf(error)];
  const repair = (cause: string): LogNeedsRepair => new LogNeedsRepair(`EventStoreDB cannot be used: ${cause}.`);
  if (type === 'stream-deleted') return deleted(stream);
  if (type === 'maximum-append-size-exceeded') return repair('its MaxAppendSize must be 1 MiB or more');
  if (type === 'access-denied') {
    return new AccessDenied(
      (error as { code?: number }).code === UNAUTHENTICATED
        ? 'EventStoreDB refuses the user or the password of the URL.'
        : `EventStoreDB denies access: check the user and the password of the URL, and that user's right to ${right} the stream ${stream}.`,
    );
  }
  if (/altnames/i.test(reason)) return repair('its certificate is for another host name than the one in the URL');
  if (/certificate has expired/i.test(reason)) return repair('its certificate has expired');
  if (/certificate/i.test(reason))
    return repair(
      `its certificate is not trusted. ${asksNotToVerify ? VERIFY_IS_ALWAYS_ON : 'Give its CA as tlsCAFile'}`,
    );
  if (/wrong version number|packet length too long/i.test(reason))
    return repair('it offers no TLS. Add tls=false to the URL');
  const wasReached = type === 'unavailable' && !/ECONNREFUSED|resolution|UNREACH/.test(reason);
  const hint = wasReached && !usesTls ? ' If the server uses TLS, take tls=false out of the URL.' : '';
  return new LogUnavailable(`The EventStoreDB log is unavailable: ${type || 'error'}, ${reason.trim()}.${hint}`);
}
