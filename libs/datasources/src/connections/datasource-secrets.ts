import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { Catalog, namesEverOf, secretMissing, type Served } from '@metaledger/catalog';
import { unavailable } from '@metaledger/databases';
import { NodeFindings } from '@metaledger/metadata';
import { type RawFinding, sealedReferenceOf } from '@metaledger/model';
import { type Sealed, type SealedSecret, Sealer, SecretLog } from '@metaledger/secrets';

export const newSecretReference = (): string => `sealed:${randomUUID()}`;

const secretUnreadable = ({ ref }: Served, { keyId }: Sealed): RawFinding => ({
  rule: 'secret-unreadable',
  item: ref,
  path: 'external.credentialsRef',
  message: `No key of this node opens its secret, which was sealed with the key ${keyId}.`,
  hint: 'Give that key as METALEDGER_PREVIOUS_SEALING_KEY and run `metaledger reseal`, or send the secret again.',
});

/** Seals secrets, and resolves `credentialsRef`s. */
@Injectable()
export class Secrets {
  constructor(
    private readonly log: SecretLog,
    private readonly sealer: Sealer,
    private readonly catalog: Catalog,
    findings: NodeFindings,
  ) {
    findings.addSource(() => this.findings());
  }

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
    const sealed = await this.find(reference);
    if (!sealed) throw unavailable('Its sealed secret is not in this log. Send the secret again.');
    // It may have been sealed before a rename.
    const names = namesEverOf(this.catalog, { type: 'datasource', name: datasource });
    return this.sealer.open(sealed, names.includes(sealed.datasource) ? sealed.datasource : datasource);
  }

  /** The served datasources that have a sealed secret, each with its reference. */
  inUse(): [reference: string, datasource: Served][] {
    return [...this.catalog.names('datasource')].flatMap((name): [string, Served][] => {
      const served = this.catalog.served({ type: 'datasource', name });
      const reference = sealedReferenceOf(served?.base.body);
      return served && reference !== undefined ? [[reference, served]] : [];
    });
  }

  private find(reference: string): Promise<SealedSecret | undefined> {
    return this.log.find(reference, (sealed) => this.sealer.canOpen(sealed));
  }

  private async findings(): Promise<RawFinding[]> {
    const found = this.inUse().map(async ([reference, served]) => {
      const sealed = await this.find(reference);
      const missing = secretMissing(this.catalog, served.ref, served.base, this.log.holds);
      return missing.length > 0 || !sealed || this.sealer.canOpen(sealed)
        ? missing
        : [secretUnreadable(served, sealed)];
    });
    return (await Promise.all(found)).flat();
  }
}
