import { randomUUID } from 'node:crypto';
import { UUID } from '@eventstore/db-client/generated/shared_pb';
import { AppendReq } from '@eventstore/db-client/generated/streams_pb';

const DELETED = '9223372036854775807';

export const idOf = (event) => JSON.stringify(event.getId().toObject());

function jsonEvent(type, text) {
  const event = new AppendReq.ProposedMessage().setId(new UUID().setString(randomUUID())).setData(Buffer.from(text));
  event.getMetadataMap().set('type', type).set('content-type', 'application/json');
  return event;
}

/** What the members of a stand-in hold, with the server's rules for appends, deletes and truncation. */
export class StandInStreams extends Map<string, unknown[]> {
  tombstones = new Set<string>();
  /** Breaks the server, to show that the fault suite notices. */
  ignoresExpectedRevision = false;
  private metadata = new Map<string, { $tb?: number; $maxCount?: number; $maxAge?: number }>();
  private scavengedTo = new Map<string, number>();
  private writtenAt = new WeakMap<object, number>();

  /** A write to a deleted stream's metadata revives the stream, but with `$tb` at its next revision. */
  setMetadata(stream, metadata: object) {
    const wasDeleted = this.isSoftDeleted(stream);
    this.writeMetadata(stream, JSON.stringify(metadata));
    if (wasDeleted) this.writeMetadata(stream, JSON.stringify({ ...metadata, $tb: this.get(stream)?.length ?? 0 }));
  }

  /** What the metadata hides is then gone for good, but for a stream's last event. */
  scavenge(stream) {
    this.scavengedTo.set(stream, Math.min(this.startOf(stream), this.get(stream).length - 1));
  }

  /** The stream then reads as absent, but keeps its ids and its numbering. */
  softDelete(stream) {
    this.writeMetadata(stream, `{"$tb":${DELETED}}`);
  }

  appendAsAnotherProgram(stream) {
    this.add(stream, [jsonEvent('OrderPlaced', '{"order":1}')]);
  }

  isAbsent = (stream) => !this.has(stream) || this.isSoftDeleted(stream);

  /** The first revision that reads show. */
  startOf(stream) {
    const events = this.get(stream) ?? [];
    const { $tb = 0, $maxCount = Infinity, $maxAge } = this.metadata.get(stream) ?? {};
    const expired = $maxAge ? events.filter((event) => Date.now() - this.writtenAt.get(event) > $maxAge * 1000) : [];
    return Math.max($tb, events.length - $maxCount, expired.length, this.scavengedTo.get(stream) ?? 0);
  }

  /** `expected` is how many events the writer thinks there are. Gives the last revision, or nothing for a conflict. */
  append(stream, expected, events): { last: number; written: unknown[] } | undefined {
    const stored = this.get(stream) ?? [];
    // A replay is known by its ids alone, at the places that its expected revision implies.
    if (events.every((event, at) => stored[expected + at] && idOf(stored[expected + at]) === idOf(event)))
      return { last: expected + events.length - 1, written: [] };
    const isRecreation = this.isSoftDeleted(stream) && (expected === 0 || expected === stored.length);
    const isIgnored = this.ignoresExpectedRevision && expected < stored.length;
    if (expected !== stored.length && !isRecreation && !isIgnored) return undefined;
    if (isRecreation) this.writeMetadata(stream, JSON.stringify({ $tb: stored.length }));
    const last = (isIgnored ? expected : stored.length) + events.length - 1;
    this.add(stream, events);
    return { last, written: events };
  }

  private isSoftDeleted = (stream) => this.metadata.get(stream)?.$tb === Number(DELETED);

  private writeMetadata(stream, text: string) {
    this.metadata.set(stream, JSON.parse(text));
    this.add(`$$${stream}`, [jsonEvent('$metadata', text)]);
  }

  private add(stream, events) {
    if (!this.has(stream)) this.set(stream, []);
    for (const event of events) this.writtenAt.set(event, Date.now());
    this.get(stream).push(...events);
  }
}
