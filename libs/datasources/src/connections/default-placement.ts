import { Inject, Injectable } from '@nestjs/common';
import { CodeDefinitions, type DefaultHome, fileOf, mark, markOf } from '@metaledger/definitions';
import {
  EVENT_LOG,
  type EventLog,
  HashChainedStream,
  type Placed,
  type Placement,
  reasonOf,
} from '@metaledger/event-log';
import { NodeFindings } from '@metaledger/metadata';
import type { RawFinding } from '@metaledger/model';
import { Clock, LOGGER, type Logger } from '@metaledger/platform';

const RETRY_MS = 10_000;
const SETTING = 'METALEDGER_DEFAULT_DATASOURCE';

type Trouble = Pick<RawFinding, 'message' | 'hint'>;

const ELSEWHERE: Record<DefaultHome['place'], Trouble> = {
  file: {
    message: 'Its records are in a SQLite file of another node.',
    hint: `Send record requests to that node, or move the records to one database and name it in ${SETTING} on every node.`,
  },
  database: {
    message: 'Its records are in a PostgreSQL database that this node has not been given.',
    hint: `Set ${SETTING} to its URL, or to "log" to leave it and keep records with the log.`,
  },
  log: {
    message: 'Its records are kept with the log, and this node would use others.',
    hint: `Set ${SETTING} to "log" on this node, or to the database that every node is to use.`,
  },
};

const NOWHERE: Trouble = {
  message: 'An EventStoreDB log has no place for records.',
  hint: `Set ${SETTING} to a PostgreSQL URL.`,
};

const ONLY_HERE: Trouble = {
  message: 'Its records are in a file of this node, so other nodes answer 503 for them.',
  hint: `To serve them from every node, move them to one database and name it in ${SETTING}.`,
};

/**
 * Keeps the nodes of one log from holding different records. A node that keeps them apart from the log notes that in
 * the store. A setting replaces an earlier note, a file that was only found does not, and a node that differs refuses.
 */
@Injectable()
export class DefaultPlacement {
  private readonly home: DefaultHome;
  private readonly notes: HashChainedStream<Placement>;
  private placed?: Placed;
  private mark?: number;
  private retryAt = Infinity;
  private settling?: Promise<void>;

  constructor(
    @Inject(EVENT_LOG) log: EventLog,
    @Inject(LOGGER) private readonly logger: Logger,
    clock: Clock,
    findings: NodeFindings,
    { defaultHome }: CodeDefinitions,
  ) {
    this.home = defaultHome;
    this.notes = new HashChainedStream<Placement>(log, clock, 'placement', (entries) => {
      this.placed = entries.at(-1)?.header.events[0];
    });
    findings.addSource(() => Promise.resolve(this.findings()));
  }

  /** Whether no node can have stored a record there. */
  get isNowhere(): boolean {
    return this.home.config === undefined && this.agrees();
  }

  get place(): DefaultHome['place'] {
    return this.home.place;
  }

  async start(onFailure: (error: unknown) => void): Promise<void> {
    await this.notes.sync();
    await this.settle();
    await this.notes.follow(onFailure);
  }

  async stop(): Promise<void> {
    await Promise.all([this.settling, this.notes.stop()]);
  }

  /** Why this node must not use the datasource. */
  refusal(): string | undefined {
    const trouble = this.trouble();
    return trouble && `${trouble.message} ${trouble.hint}`;
  }

  private trouble(): Trouble | undefined {
    if (performance.now() > this.retryAt) void this.settle();
    if (!this.agrees()) return ELSEWHERE[this.placed?.place ?? 'log'];
    return this.home.config ? undefined : NOWHERE;
  }

  private agrees(): boolean {
    const { placed, home } = this;
    if (!placed) return home.isLatecomer !== true;
    return placed.place === 'file' ? placed.mark === this.mark : placed.place === home.place;
  }

  /** A log that cannot be written, as on a standby, must not stop a boot. A later use tries again. */
  private settle(): Promise<void> {
    this.retryAt = Infinity;
    return (this.settling = this.note().catch((error: unknown) => {
      this.logger.warn({ reason: reasonOf(error) }, 'cannot note where the records of the default datasource are');
      this.retryAt = performance.now() + RETRY_MS;
    }));
  }

  private async note(): Promise<void> {
    const { place, isChosen } = this.home;
    const file = fileOf(this.home);
    if (file !== undefined) this.mark = await (place === 'file' ? mark(file) : markOf(file));
    await this.notes.write(() => {
      const isNews = this.placed ? isChosen && !this.agrees() : place !== 'log' && this.agrees();
      return isNews ? { events: [{ event: 'DefaultPlaced', place, mark: this.mark }] } : undefined;
    });
  }

  private findings(): RawFinding[] {
    const about = { severity: 'warning', item: { type: 'datasource', name: 'default' }, path: '' } as const;
    const trouble = this.trouble();
    if (trouble) return [{ rule: 'default-datasource-missing', ...about, ...trouble }];
    const isLocal = this.home.place === 'file' && !this.home.isChosen;
    return isLocal ? [{ rule: 'default-datasource-local', ...about, ...ONLY_HERE }] : [];
  }
}
