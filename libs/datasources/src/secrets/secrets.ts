import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { unavailable } from '@metaledger/common';
import { SecretLog } from '@metaledger/ledger';
import { Sealer } from './sealer';
import { Catalog, namesEverOf } from '@metaledger/catalog';

export const newSecretReference = (): string => `sealed:${randomUUID()}`;

/** Seals secrets, and resolves `credentialsRef`s. */
@Injectable()
export class Secrets {
  constructor(
    private readonly log: SecretLog,
    private readonly sealer: Sealer,
    private readonly catalog: Catalog,
  ) {}

  keep(reference: string, datasource: string, secret: string): Promise<void> {
    return this.log.keep({ reference, datasource, ...this.sealer.seal(secret, datasource) });
  }

  async resolve(reference: string, datasource: string): Promise<string> {
    if (reference.startsWith('env:')) {
      const variable = `METALEDGER_SECRET_${reference.slice('env:'.length)}`;
      const value = process.env[variable];
      if (value === undefined) throw unavailable(`Its secret is missing: ${variable} is not set on this node.`);
      return value;
    }
    const sealed = await this.log.find(reference);
    if (!sealed) throw unavailable('Its sealed secret is not in this log. Send the secret again.');
    // It may have been sealed before a rename.
    const names = namesEverOf(this.catalog, { type: 'datasource', name: datasource });
    return this.sealer.open(sealed, names.includes(sealed.datasource) ? sealed.datasource : datasource);
  }
}
