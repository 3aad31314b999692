import { randomUUID } from 'node:crypto';
import { type EventLog, Journal } from '@metaledger/event-log';
import { unavailable } from '../errors';
import type { Sealed, Sealer } from './sealer';

interface Written {
  events: ({ event: 'SecretSealed'; reference: string; datasource: string } & Sealed)[];
}

export const newSecretReference = (): string => `sealed:${randomUUID()}`;

/** Resolves `credentialsRef`s. Sealed secrets have a stream of their own, which no read or export of the catalog shows. */
export class Secrets {
  private readonly journal: Journal<Written>;
  private readonly byReference = new Map<string, Sealed>();

  constructor(
    log: EventLog,
    private readonly sealer: Sealer,
    private readonly environment: NodeJS.ProcessEnv,
  ) {
    this.journal = new Journal<Written>(log, 'secrets', (entries) => {
      for (const event of entries.flatMap(({ header }) => header.events)) this.byReference.set(event.reference, event);
    });
  }

  /** Repeating it does nothing. A secret that no commit names is inert. */
  keep(reference: string, datasource: string, secret: string): Promise<void> {
    return this.journal.write(() =>
      this.byReference.has(reference)
        ? undefined
        : { events: [{ event: 'SecretSealed', reference, datasource, ...this.sealer.seal(secret, datasource) }] },
    );
  }

  async resolve(reference: string, datasource: string): Promise<string> {
    if (reference.startsWith('env:')) {
      const variable = `METALEDGER_SECRET_${reference.slice('env:'.length)}`;
      const value = this.environment[variable];
      if (value === undefined) throw unavailable(`Its secret is missing: ${variable} is not set on this node.`);
      return value;
    }
    if (!this.byReference.has(reference)) await this.journal.sync();
    const sealed = this.byReference.get(reference);
    if (!sealed) throw unavailable('Its sealed secret is not in this log. Send the secret again.');
    return this.sealer.open(sealed, datasource);
  }
}
