import { randomUUID } from 'node:crypto';
import { Inject, Injectable } from '@nestjs/common';
import { unavailable } from '@metaledger/common';
import { Clock } from '@metaledger/core';
import { EVENT_LOG, type EventLog, HashChainedStream } from '@metaledger/event-log';
import { type Sealed, Sealer } from './sealer';

interface Written {
  events: ({ event: 'SecretSealed'; reference: string; datasource: string } & Sealed)[];
}

export const newSecretReference = (): string => `sealed:${randomUUID()}`;

/** Resolves `credentialsRef`s. Sealed secrets have a stream of their own, which no read or export of the catalog shows. */
@Injectable()
export class Secrets {
  private readonly stream: HashChainedStream<Written>;
  private readonly byReference = new Map<string, Sealed>();

  constructor(
    @Inject(EVENT_LOG) log: EventLog,
    clock: Clock,
    private readonly sealer: Sealer,
  ) {
    this.stream = new HashChainedStream<Written>(log, clock, 'secrets', (entries) => {
      for (const event of entries.flatMap(({ header }) => header.events)) this.byReference.set(event.reference, event);
    });
  }

  /** Repeating it does nothing. A secret that no commit names is inert. */
  keep(reference: string, datasource: string, secret: string): Promise<void> {
    return this.stream.write(() =>
      this.byReference.has(reference)
        ? undefined
        : { events: [{ event: 'SecretSealed', reference, datasource, ...this.sealer.seal(secret, datasource) }] },
    );
  }

  async resolve(reference: string, datasource: string): Promise<string> {
    if (reference.startsWith('env:')) {
      const variable = `METALEDGER_SECRET_${reference.slice('env:'.length)}`;
      const value = process.env[variable];
      if (value === undefined) throw unavailable(`Its secret is missing: ${variable} is not set on this node.`);
      return value;
    }
    if (!this.byReference.has(reference)) await this.stream.sync();
    const sealed = this.byReference.get(reference);
    if (!sealed) throw unavailable('Its sealed secret is not in this log. Send the secret again.');
    return this.sealer.open(sealed, datasource);
  }
}
