import { randomUUID } from 'node:crypto';
import { GossipService } from '@eventstore/db-client/generated/gossip_grpc_pb';
import { ClusterInfo, EndPoint, MemberInfo } from '@eventstore/db-client/generated/gossip_pb';
import { Empty, StreamIdentifier, UUID } from '@eventstore/db-client/generated/shared_pb';
import { StreamsService } from '@eventstore/db-client/generated/streams_grpc_pb';
import { AppendResp, ReadReq, ReadResp } from '@eventstore/db-client/generated/streams_pb';
import { Metadata, Server, ServerCredentials, status } from '@grpc/grpc-js';
import { idOf, StandInStreams } from './eventstore-streams';

const MAX_APPEND_BYTES = 1024 * 1024;

const nameOf = (identifier) => Buffer.from(identifier.getStreamName_asU8()).toString();

function trailers(values) {
  const metadata = new Metadata();
  for (const [key, value] of Object.entries(values)) metadata.set(key, String(value));
  return metadata;
}

/** What may go wrong with one call. `lose-reply` commits first; `land-late` commits only after it has failed. */
type Fault = 'lose-reply' | 'land-late' | 'stall' | 'not-leader' | 'end-early';

/** Members that share their streams, and agree on a leader or have none. */
export class StandInCluster {
  streams = new StandInStreams();
  members: EventStoreStandIn[] = [];
  leader?: EventStoreStandIn;

  get hosts() {
    return this.members.map(({ port }) => `127.0.0.1:${port}`).join();
  }
}

/**
 * A gRPC server that behaves as KurrentDB's source says and a real one was seen to, as far as Append, Read and Gossip
 * go. It proves our adapter and the real client. It proves nothing about the real server.
 */
export class EventStoreStandIn {
  appendFaults: Fault[] = [];
  readFaults: Fault[] = [];
  /** A frozen server keeps its connections open, and answers nothing. */
  isFrozen = false;
  /** How long each reply takes. */
  delayMs = () => 0;
  /** Set before the start. Credentials travel only with TLS. */
  tls?: { cert: Buffer; key: Buffer };
  password?: string;
  denies = new Set<'write' | 'metadata'>();
  seen = {
    appends: [] as { stream: string; ids: string[]; bytes: number }[],
    reads: [] as string[],
    /** The names that TLS handshakes asked for. Node 26 refuses to send an address as one. */
    serverNames: [] as string[],
    followerCalls: 0,
    batchAppends: 0,
  };
  openReads = new Set();
  subscriptions = new Set<{ stream: string; call }>();
  port = 0;
  private server?: Server;

  constructor(private cluster = new StandInCluster()) {
    cluster.members.push(this);
    cluster.leader ??= this;
  }

  get streams() {
    return this.cluster.streams;
  }

  get url() {
    return `esdb://127.0.0.1:${this.port}?tls=false`;
  }

  /** Starting again keeps the port and the data. */
  async start() {
    const server = (this.server = new Server());
    server.addService(StreamsService, {
      append: (call, reply) => this.append(call, reply),
      read: (call) => this.inTime(() => this.read(call)),
      batchAppend: (call) => {
        this.seen.batchAppends++;
        call.emit('error', { code: status.UNIMPLEMENTED });
      },
    });
    server.addService(GossipService, { read: (_, reply) => this.inTime(() => reply(null, this.gossip())) });
    const credentials = this.tls
      ? ServerCredentials.createSsl(null, [{ cert_chain: this.tls.cert, private_key: this.tls.key }])
      : ServerCredentials.createInsecure();
    if (this.tls) {
      credentials._getConstructorOptions().SNICallback = (name, proceed) => {
        this.seen.serverNames.push(name);
        proceed(null);
      };
    }
    this.port = await new Promise((resolve, reject) =>
      server.bindAsync(`127.0.0.1:${this.port}`, credentials, (error, port) => (error ? reject(error) : resolve(port))),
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

  private inTime(answer) {
    const ms = this.delayMs();
    if (this.isFrozen) return;
    if (ms > 0) setTimeout(answer, ms);
    else answer();
  }

  /** It gives addresses, as a server does unless it is told to advertise a name. */
  private gossip() {
    const { members, leader } = this.cluster;
    const { LEADER, FOLLOWER, UNKNOWN } = MemberInfo.VNodeState;
    return new ClusterInfo().setMembersList(
      members.map((member) =>
        new MemberInfo()
          .setInstanceId(new UUID().setString(randomUUID()))
          .setIsAlive(true)
          .setState(!leader ? UNKNOWN : member === leader ? LEADER : FOLLOWER)
          .setHttpEndPoint(new EndPoint().setAddress('127.0.0.1').setPort(member.port)),
      ),
    );
  }

  /** The error that a call gets before it reaches its stream, if any. */
  private refusalOf(call, stream, right?: 'write' | 'metadata') {
    if (call.metadata.get('requires-leader')[0] !== 'true') this.seen.followerCalls++;
    const basic = Buffer.from(String(call.metadata.get('authorization')[0]).slice('Basic '.length), 'base64');
    if (this.password && !basic.toString().endsWith(`:${this.password}`)) return { code: status.UNAUTHENTICATED };
    if (!this.cluster.leader) return { code: status.UNAVAILABLE };
    if (this.cluster.leader !== this) return this.notLeader();
    if (this.denies.has(right))
      return { code: status.PERMISSION_DENIED, metadata: trailers({ exception: 'access-denied' }) };
    if (this.streams.tombstones.has(stream))
      return {
        code: status.FAILED_PRECONDITION,
        metadata: trailers({ exception: 'stream-deleted', 'stream-name': stream }),
      };
    return undefined;
  }

  private notLeader() {
    return {
      code: status.NOT_FOUND,
      metadata: trailers({
        exception: 'not-leader',
        'leader-endpoint-host': '127.0.0.1',
        'leader-endpoint-port': this.cluster.leader.port,
      }),
    };
  }

  private append(call, reply) {
    let options;
    const events = [];
    call.on('data', (request) =>
      request.hasOptions() ? (options = request.getOptions()) : events.push(request.getProposedMessage()),
    );
    const answer = () => {
      if (call.cancelled || !options) return;
      const stream = nameOf(options.getStreamIdentifier());
      const refusal = this.refusalOf(call, stream, 'write');
      if (refusal) return reply(refusal);
      // Faults and counts are for the appends that could land.
      if (events[0]?.getMetadataMap().get('type') === 'metaledger.trial')
        return reply(null, this.commit(stream, options, events));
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
    };
    call.on('end', () => this.inTime(answer));
  }

  private commit(stream, options, events) {
    const { length } = this.streams.get(stream) ?? [];
    const expected = options.hasNoStream() ? 0 : options.hasRevision() ? Number(options.getRevision()) + 1 : length;
    const landed = this.streams.append(stream, expected, events);
    if (!landed) {
      const wrong = new AppendResp.WrongExpectedVersion();
      if (length > 0) wrong.setCurrentRevision(String(length - 1));
      else wrong.setCurrentNoStream(new Empty());
      if (options.hasRevision()) wrong.setExpectedRevision(options.getRevision());
      else wrong.setExpectedNoStream(new Empty());
      return new AppendResp().setWrongExpectedVersion(wrong);
    }
    for (const { call } of [...this.subscriptions].filter((subscription) => subscription.stream === stream))
      landed.written.forEach((event, at) => call.write(recorded(stream, length + at, event)));
    return new AppendResp().setSuccess(
      new AppendResp.Success().setCurrentRevision(String(landed.last)).setNoPosition(new Empty()),
    );
  }

  private async read(call) {
    const options = call.request.getOptions();
    const from = options.getStream();
    const stream = nameOf(from.getStreamIdentifier());
    const refusal = this.refusalOf(call, stream, stream.startsWith('$$') ? 'metadata' : undefined);
    if (refusal) return call.emit('error', refusal);
    if (options.hasSubscription()) {
      const subscription = { stream, call };
      this.subscriptions.add(subscription);
      call.on('cancelled', () => this.subscriptions.delete(subscription));
      call.write(new ReadResp().setConfirmation(new ReadResp.SubscriptionConfirmation().setSubscriptionId(stream)));
      return;
    }

    if (this.seen.reads.length < 10_000) this.seen.reads.push(stream);
    const fault = this.readFaults.shift();
    if (fault === 'not-leader') return call.emit('error', this.notLeader());
    this.openReads.add(call);
    call.on('cancelled', () => this.openReads.delete(call)).on('finish', () => this.openReads.delete(call));
    if (fault === 'stall') return;
    const stored = this.streams.isAbsent(stream) ? undefined : this.streams.get(stream);
    if (!stored)
      call.write(
        new ReadResp().setStreamNotFound(new ReadResp.StreamNotFound().setStreamIdentifier(from.getStreamIdentifier())),
      );
    const step = options.getReadDirection() === ReadReq.Options.ReadDirection.BACKWARDS ? -1 : 1;
    let revision = from.hasRevision() ? Number(from.getRevision()) : from.hasEnd() ? (stored?.length ?? 0) - 1 : 0;
    const start = this.streams.startOf(stream);
    if (step > 0) revision = Math.max(revision, start);
    for (
      let left = Number(options.getCount());
      left > 0 && revision >= start && stored?.[revision] && !call.cancelled;
      left--, revision += step
    ) {
      if (!call.write(recorded(stream, revision, stored[revision]))) await drained(call);
      if (fault === 'end-early') return call.emit('error', { code: status.UNAVAILABLE });
    }
    call.end();
  }
}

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
