import { Empty, StreamIdentifier } from '@eventstore/db-client/generated/shared_pb';
import { StreamsService } from '@eventstore/db-client/generated/streams_grpc_pb';
import { AppendResp, ReadReq, ReadResp } from '@eventstore/db-client/generated/streams_pb';
import { Metadata, Server, ServerCredentials, status } from '@grpc/grpc-js';

const MAX_APPEND_BYTES = 1024 * 1024;

const nameOf = (identifier) => Buffer.from(identifier.getStreamName_asU8()).toString();

function trailers(values) {
  const metadata = new Metadata();
  for (const [key, value] of Object.entries(values)) metadata.set(key, String(value));
  return metadata;
}

/** What may go wrong with one call. `lose-reply` commits first; `land-late` commits only after it has failed. */
type Fault = 'lose-reply' | 'land-late' | 'stall' | 'not-leader' | 'end-early';

/**
 * A gRPC server that behaves as EventStoreDB's documentation and source say, as far as Append and Read go.
 * It proves our adapter and the real client. It proves nothing about the real server.
 */
export class EventStoreStandIn {
  streams = new Map();
  appendFaults: Fault[] = [];
  readFaults: Fault[] = [];
  /** Breaks the server, to show that the fault suite notices. */
  ignoresExpectedRevision = false;
  seen = { appends: [] as { stream: string; ids: string[]; bytes: number }[], followerCalls: 0, batchAppends: 0 };
  openReads = new Set();
  subscriptions = new Set<{ stream: string; call }>();
  port = 0;
  private server?: Server;

  get url() {
    return `esdb://127.0.0.1:${this.port}?tls=false`;
  }

  /** Starting again keeps the port and the data. */
  async start() {
    const server = (this.server = new Server());
    server.addService(StreamsService, {
      append: (call, reply) => this.append(call, reply),
      read: (call) => void this.read(call),
      batchAppend: (call) => {
        this.seen.batchAppends++;
        call.emit('error', { code: status.UNIMPLEMENTED });
      },
    });
    this.port = await new Promise((resolve, reject) =>
      server.bindAsync(`127.0.0.1:${this.port}`, ServerCredentials.createInsecure(), (error, port) =>
        error ? reject(error) : resolve(port),
      ),
    );
    return this;
  }

  stop() {
    this.server?.forceShutdown();
    this.subscriptions.clear();
  }

  /** Ends every subscription with OK, as a server may. */
  dropSubscriptions() {
    for (const { call } of this.subscriptions) call.end();
    this.subscriptions.clear();
  }

  private noteLeadership(call) {
    if (call.metadata.get('requires-leader')[0] !== 'true') this.seen.followerCalls++;
  }

  private notLeader() {
    return {
      code: status.NOT_FOUND,
      metadata: trailers({
        exception: 'not-leader',
        'leader-endpoint-host': '127.0.0.1',
        'leader-endpoint-port': this.port,
      }),
    };
  }

  private append(call, reply) {
    this.noteLeadership(call);
    let options;
    const events = [];
    call.on('data', (request) =>
      request.hasOptions() ? (options = request.getOptions()) : events.push(request.getProposedMessage()),
    );
    call.on('end', () => {
      if (call.cancelled || !options) return;
      const stream = nameOf(options.getStreamIdentifier());
      const bytes = events.reduce((sum, event) => sum + event.serializeBinary().length, 0);
      if (this.seen.appends.length < 10_000) this.seen.appends.push({ stream, bytes, ids: events.map(idOf) });
      if (bytes > MAX_APPEND_BYTES)
        return reply({
          code: status.INVALID_ARGUMENT,
          metadata: trailers({ exception: 'maximum-append-size-exceeded', 'maximum-append-size': MAX_APPEND_BYTES }),
        });

      const fault = this.appendFaults.shift();
      if (fault === 'stall') return;
      if (fault === 'not-leader') return reply(this.notLeader());
      if (fault === 'land-late') setTimeout(() => this.commit(stream, options, events), 30);
      const response = fault === 'land-late' ? undefined : this.commit(stream, options, events);
      return fault ? reply({ code: status.DEADLINE_EXCEEDED, details: 'Deadline exceeded' }) : reply(null, response);
    });
  }

  private commit(stream, options, events) {
    const stored = this.streams.get(stream) ?? [];
    const expected = options.hasNoStream()
      ? 0
      : options.hasRevision()
        ? Number(options.getRevision()) + 1
        : stored.length;
    // A replay is known by its ids alone, at the places that its expected revision implies.
    const isReplay = events.every((event, at) => stored[expected + at] && idOf(stored[expected + at]) === idOf(event));
    if (!isReplay && expected !== stored.length && !this.ignoresExpectedRevision) {
      const wrong = new AppendResp.WrongExpectedVersion();
      if (stored.length > 0) wrong.setCurrentRevision(String(stored.length - 1));
      else wrong.setCurrentNoStream(new Empty());
      if (expected > 0) wrong.setExpectedRevision(String(expected - 1));
      else wrong.setExpectedNoStream(new Empty());
      return new AppendResp().setWrongExpectedVersion(wrong);
    }
    this.streams.set(stream, stored);
    for (const event of isReplay ? [] : events) {
      const revision = stored.push(event) - 1;
      for (const { call } of [...this.subscriptions].filter((subscription) => subscription.stream === stream))
        call.write(recorded(stream, revision, event));
    }
    return new AppendResp().setSuccess(
      new AppendResp.Success().setCurrentRevision(String(expected + events.length - 1)).setNoPosition(new Empty()),
    );
  }

  private async read(call) {
    this.noteLeadership(call);
    const options = call.request.getOptions();
    const from = options.getStream();
    const stream = nameOf(from.getStreamIdentifier());
    if (options.hasSubscription()) {
      const subscription = { stream, call };
      this.subscriptions.add(subscription);
      call.on('cancelled', () => this.subscriptions.delete(subscription));
      call.write(new ReadResp().setConfirmation(new ReadResp.SubscriptionConfirmation().setSubscriptionId(stream)));
      return;
    }

    const fault = this.readFaults.shift();
    if (fault === 'not-leader') return call.emit('error', this.notLeader());
    this.openReads.add(call);
    call.on('cancelled', () => this.openReads.delete(call)).on('finish', () => this.openReads.delete(call));
    if (fault === 'stall') return;
    const stored = this.streams.get(stream);
    if (!stored)
      call.write(
        new ReadResp().setStreamNotFound(new ReadResp.StreamNotFound().setStreamIdentifier(from.getStreamIdentifier())),
      );
    const step = options.getReadDirection() === ReadReq.Options.ReadDirection.BACKWARDS ? -1 : 1;
    let revision = from.hasRevision() ? Number(from.getRevision()) : from.hasEnd() ? (stored?.length ?? 0) - 1 : 0;
    for (
      let left = Number(options.getCount());
      left > 0 && stored?.[revision] && !call.cancelled;
      left--, revision += step
    ) {
      if (!call.write(recorded(stream, revision, stored[revision]))) await drained(call);
      if (fault === 'end-early') return call.emit('error', { code: status.UNAVAILABLE });
    }
    call.end();
  }
}

const idOf = (event) => JSON.stringify(event.getId().toObject());

function drained(call) {
  return new Promise<void>((resolve) => {
    const done = () => {
      call.off('drain', done).off('cancelled', done);
      resolve();
    };
    call.on('drain', done).on('cancelled', done);
  });
}

function recorded(stream, revision, proposed) {
  const event = new ReadResp.ReadEvent.RecordedEvent()
    .setId(proposed.getId())
    .setStreamIdentifier(new StreamIdentifier().setStreamName(Buffer.from(stream)))
    .setStreamRevision(String(revision))
    .setData(proposed.getData_asU8())
    .setCustomMetadata(proposed.getCustomMetadata_asU8());
  proposed.getMetadataMap().forEach((value, key) => event.getMetadataMap().set(key, value));
  event.getMetadataMap().set('created', `${Date.now()}0000`);
  return new ReadResp().setEvent(new ReadResp.ReadEvent().setEvent(event).setNoPosition(new Empty()));
}
