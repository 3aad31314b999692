import { LogNeedsRepair, LogUnavailable, LogUnusable, reasonOf } from '../../errors';
import type { EventStoreSettings } from './eventstore-url';

const UNAUTHENTICATED = 16;

export const VERIFY_IS_ALWAYS_ON = 'tlsVerifyCert=false has no effect with this client: give the CA as tlsCAFile';

export const typeOf = (error: unknown): string => (error as { type?: string }).type ?? '';

export class AccessDenied extends LogNeedsRepair {}

const AFTER_A_SCAVENGE = 'After a scavenge, restore a backup under another streamPrefix in the URL.';

export const truncated = (stream: string, settings: readonly string[]): LogNeedsRepair =>
  new LogNeedsRepair(
    `The EventStoreDB stream ${stream} has ${settings.join(' and ')} in its metadata, which drops history. Remove that: until the server scavenges, the history comes back.${settings.includes('$tb') ? ' A soft delete leaves $tb behind too.' : ''}`,
  );

export const lostEvents = (stream: string): LogNeedsRepair =>
  new LogNeedsRepair(
    `The EventStoreDB stream ${stream} has lost events. Remove $maxCount, $maxAge and $tb from its metadata: until the server scavenges, that brings them back. ${AFTER_A_SCAVENGE}`,
  );

/** The server answers the first write by setting `$tb` to the next revision, and the second clears that. */
export const softDeleted = (stream: string): LogNeedsRepair =>
  new LogNeedsRepair(
    `The EventStoreDB stream ${stream} was deleted. Until the server scavenges, it comes back whole if you write empty metadata to it twice. ${AFTER_A_SCAVENGE}`,
  );

export const startedAgain = (stream: string): LogUnusable =>
  new LogUnusable(
    `The EventStoreDB stream ${stream} was deleted, and this node has since written a first event to it. Before the server scavenges, write empty metadata to it and run backup --salvage. Restore that backup, or an older one, under another streamPrefix in the URL.`,
  );

const tombstoned = (stream: string): LogNeedsRepair =>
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
  if (type === 'stream-deleted') return tombstoned(stream);
  if (type === 'maximum-append-size-exceeded') return repair('its MaxAppendSize must be 1 MiB or more');
  if (type === 'access-denied') {
    return new AccessDenied(
      (error as { code?: number }).code === UNAUTHENTICATED
        ? 'EventStoreDB refuses the user or the password of the URL.'
        : `EventStoreDB denies access: check the user and the password of the URL, and that user's right to ${right} the stream ${stream}.`,
    );
  }
  if (/altnames/i.test(reason))
    return repair("its certificate does not name the host or the address that the URL, or the server's gossip, gives");
  if (/certificate has expired/i.test(reason)) return repair('its certificate has expired');
  if (/certificate/i.test(reason))
    return repair(
      `its certificate is not trusted. ${asksNotToVerify ? VERIFY_IS_ALWAYS_ON : 'Give its CA as tlsCAFile'}`,
    );
  if (/wrong version number|packet length too long/i.test(reason))
    return repair('it offers no TLS. Add tls=false to the URL');
  const wasReached = type === 'unavailable' && !/ECONNREFUSED|resolution|UNREACH/.test(reason);
  const hint = wasReached && !usesTls ? ' If the server uses TLS, take tls=false out of the URL.' : '';
  // grpc-js ends with this label even when it has no note.
  const reported = reason.replace(/Resolution note:\s*$/, '').replace(/\.?\s*$/, '');
  return new LogUnavailable(`The EventStoreDB log is unavailable.${hint} The client reported: ${reported}.`);
}
