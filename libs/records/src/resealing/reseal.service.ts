import { Inject, Injectable } from '@nestjs/common';
import { type Caller, demand } from '@metaledger/catalog';
import { Connections, Secrets } from '@metaledger/datasources';
import { CommandBus, LiveCatalog } from '@metaledger/ledger';
import { Refusal } from '@metaledger/model';
import { OPTIONS, type ServiceOptions } from '@metaledger/platform';
import { Sealer, SecretLog } from '@metaledger/secrets';
import type { ResealProgress, ResealResult } from '../records.replies';
import { Tally } from './tally';

/** Moves every secret to the key that this node seals with. What has that key already is left as it is. */
@Injectable()
export class ResealService {
  constructor(
    private readonly live: LiveCatalog,
    private readonly bus: CommandBus,
    private readonly log: SecretLog,
    private readonly secrets: Secrets,
    private readonly sealer: Sealer,
    private readonly connections: Connections,
    @Inject(OPTIONS) private readonly options: ServiceOptions,
  ) {}

  /** The work is done as its steps are read, and the last step has the `result`. */
  async reseal(caller: Caller, request: { requestId?: string } = {}): Promise<AsyncIterable<ResealProgress>> {
    const keyId = await this.bus.attempt(caller, 'reseal', request, async () => {
      demand(caller, 'reseal');
      const { store, sealingKey, previousSealingKey } = this.options;
      if (store !== undefined && sealingKey === undefined && previousSealingKey !== undefined)
        throw new Refusal(
          'INVALID_REQUEST',
          'Set METALEDGER_SEALING_KEY first: secrets would move to a generated key, which other nodes lack.',
        );
      await this.live.sync();
      const { keyId } = this.sealer;
      if (this.live.index.resealedTo !== keyId) await this.bus.submit(caller, request, { kind: 'reseal', keyId });
      return keyId;
    });
    return this.steps(new Tally(keyId));
  }

  private async *steps(tally: Tally): AsyncGenerator<ResealProgress> {
    yield* this.ofDatasources(tally);
    const physical = await this.log.finishErasures();
    // The query builder is slow to load, and many nodes never need it.
    const { FieldResealer } = await import('./field-resealer.js');
    yield* new FieldResealer(this.live, this.connections, this.sealer, tally).run();
    const { keyId, failures, passedOver } = tally;
    const inHeaders = this.log.inHeaders.filter((secret) => secret.keyId !== keyId).map(({ datasource }) => datasource);
    const result: ResealResult = {
      success: failures.size === 0,
      keyId,
      failures: listed(failures),
      passedOver: listed(passedOver),
      inHeaders: [...new Set(inHeaders)].sort(),
      physical,
    };
    yield { ...tally.at(''), result };
  }

  /** Secrets that are out of use are sealed again too, since a revert may bring them back. */
  private async *ofDatasources(tally: Tally): AsyncGenerator<ResealProgress> {
    const inUse = new Map(this.secrets.inUse());
    for (const secret of await this.log.all()) {
      const user = inUse.get(secret.reference);
      const place = `datasource ${user?.ref.name ?? secret.datasource}`;
      if (secret.keyId === tally.keyId) {
        tally.current++;
        continue;
      }
      const sealed = this.sealer.reseal(secret, secret.datasource);
      if (sealed) tally[(await this.log.replace(secret, sealed)) ? 'resealed' : 'current']++;
      else if (user) tally.cannotOpen(place);
      else tally.passedOver.set(place, 'No key of this node opens a secret of it that is not served.');
      yield tally.at(place);
    }
  }
}

const listed = (reasons: ReadonlyMap<string, string>): ResealResult['failures'] =>
  [...reasons].map(([place, reason]) => ({ place, reason }));
