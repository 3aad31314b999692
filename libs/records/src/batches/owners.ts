import { DataError } from '@metaledger/databases';
import { nameAt } from '@metaledger/json';
import type { Definition } from '@metaledger/model';
import { textOfValue } from '../columns/codec';
import type { RecordReader } from '../reading/record-reader';
import { objectOf, type Tables } from '../tables/tables';
import { ownerNamedIn, ownerOf, ownerOfNew } from '../writing/ownership';
import type { Operation, Upsert } from './operation';

/** Finds the organization among whose rows an operation is judged. */
export class Owners {
  constructor(
    private readonly tables: Tables,
    private readonly reader: RecordReader,
  ) {}

  named(definition: Definition, data: unknown): string | undefined {
    const { tables } = this;
    return tables.isDivided(definition) || tables.tenant.actsBy ? ownerNamedIn(data, tables.tenant) : undefined;
  }

  /** A natural key is sought among one organization's rows, which the platform must therefore name. */
  async ofUpsert(definition: Definition, { key, data, changes }: Upsert): Promise<string | undefined> {
    const { tenant } = this.tables;
    const named = this.named(definition, changes ?? data);
    if (tenant.rowsOf !== undefined || !this.tables.isDivided(definition)) return tenant.rowsOf;
    if (key.id === undefined) return ownerOfNew(changes ?? data, tenant);
    const held = await this.ofRecord(definition, textOfValue(key.id), []).catch(ifRefused);
    return (held instanceof Error ? undefined : held) ?? named;
  }

  /** The lookups that a row's organization has added hold for the platform too. */
  async tablesToDelete(definition: Definition, id: string, earlier: readonly Operation[]): Promise<Tables> {
    const owner = await this.ofRecord(definition, id, earlier);
    return this.tables.for({ ...this.tables.tenant, organizationId: owner, rowsOf: owner });
  }

  /** The organization among whose rows a record is judged: the request's, or else the owner of a divided object's row. */
  async ofRecord(definition: Definition, id: string, earlier: readonly Operation[]): Promise<string | undefined> {
    const { tenant } = this.tables;
    if (tenant.rowsOf !== undefined || !this.tables.isDivided(definition)) return tenant.rowsOf;
    const made = earlier.findLast(
      (one) => one.action === 'create' && one.object === objectOf(definition).name && nameAt(one.data, 'id') === id,
    );
    return made?.action === 'create'
      ? ownerNamedIn(made.data, tenant)
      : ownerOf(await this.reader.stored(definition, id));
  }
}

export function ifRefused(error: unknown): DataError {
  if (error instanceof DataError && error.code !== 'DATASOURCE_UNAVAILABLE') return error;
  throw error;
}
