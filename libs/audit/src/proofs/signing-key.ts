import { scrypt } from 'node:crypto';
import { promisify } from 'node:util';
import { Inject, Injectable } from '@nestjs/common';
import { checkedEntry, CheckpointSigner, EVENT_LOG, type EventLog, LogUnavailable } from '@metaledger/event-log';
import { DataFolder, OPTIONS, type ServiceOptions, Unavailable } from '@metaledger/platform';

const derive = promisify<string, string, number, Buffer>(scrypt);

/** The key that signs this log's checkpoints. */
@Injectable()
export class SigningKey {
  private loaded?: Promise<CheckpointSigner>;

  constructor(
    @Inject(OPTIONS) private readonly options: ServiceOptions,
    @Inject(EVENT_LOG) private readonly log: EventLog,
    private readonly folder: DataFolder,
  ) {}

  /** Whether one is set, or was generated before. */
  get exists(): boolean {
    return this.found() !== undefined;
  }

  signer(): Promise<CheckpointSigner> {
    return (this.loaded ??= this.load().catch((error: unknown) => {
      this.loaded = undefined;
      throw error;
    }));
  }

  private get mayBeGenerated(): boolean {
    return this.log.kind === 'sqlite';
  }

  private found(): string | undefined {
    return this.options.signingKey ?? (this.mayBeGenerated ? this.folder.readKey('signing-key') : undefined);
  }

  private async load(): Promise<CheckpointSigner> {
    const given = this.found() ?? (this.mayBeGenerated ? this.folder.createKey('signing-key') : '');
    if (given === '')
      throw new Unavailable('This node has no signing key. Set METALEDGER_SIGNING_KEY, to the same on every node.');
    const [first] = await this.log.read('catalog', 1, 1, { payloads: false });
    if (!first) throw new LogUnavailable('The store holds no log.');
    // The first commit's id tells two logs with one key apart, and survives a restore into any store.
    const origin = `metaledger/${checkedEntry(first).header.id}`;
    // The setting may be a passphrase, so guessing it is made slow.
    return new CheckpointSigner(origin, await derive(given, 'metaledger signing key', 32));
  }
}
