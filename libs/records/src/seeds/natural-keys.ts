import { DataError } from '@metaledger/databases';
import { own, quote } from '@metaledger/json';
import {
  fieldNamed,
  fieldOf,
  isComputed,
  isConcealed,
  type ObjectBody,
  operandFlaw,
  OWNER,
  tenancyOf,
  valueKindOf,
} from '@metaledger/model';
import { textOfValue } from '../columns/codec';
import { isBlank } from '../columns/table';
import type { RecordReader } from '../reading/record-reader';
import { objectOf, type Tables } from '../tables/tables';
import { ownerOf } from '../writing/ownership';
import { keyFieldsOf, type Seed, type SeedRow } from './seed';

/** Finds the record that a seed's lookup names: among the seeds' own, or else in the database. */
export class NaturalKeys {
  private readonly fields = new Map<string, string[]>();
  private readonly seeded = new Map<string, SeedRow>();
  private readonly stored = new Map<string, unknown>();

  constructor(
    private readonly tables: Tables,
    private readonly reader: RecordReader,
    private readonly seeds: readonly Seed[],
    rows: readonly SeedRow[],
  ) {
    for (const row of rows.toReversed())
      for (const field of this.fieldsOf(row.object))
        if (!isBlank(own(row.values, field)))
          this.seeded.set(this.keyOf(row.object, field, row.values[field], row), row);
  }

  /** Gives a row of a seed, or an id. What names no record is given back, and is refused when it is written. */
  async find(from: SeedRow, reference: string, value: unknown): Promise<{ row: SeedRow } | { id: unknown }> {
    const definition = this.tables.find(reference);
    if (!definition || isBlank(value) || typeof value === 'object') return { id: value };
    const object = objectOf(definition);
    const fields = this.fieldsOf(object);
    for (const field of fields) {
      const row = this.seeded.get(this.keyOf(object, field, value, from));
      if (row && row.seed.mode !== 'update') return { row };
    }
    const key = this.keyOf(object, '', value, from);
    if (!this.stored.has(key)) this.stored.set(key, await this.search(object, fields, value, from));
    return { id: this.stored.get(key) };
  }

  private async search(object: ObjectBody, fields: readonly string[], value: unknown, from: SeedRow): Promise<unknown> {
    const owner = this.ownerFor(object, from);
    for (const field of fields) {
      const kind = valueKindOf(fieldNamed(object, field));
      const operand = kind === 'text' ? textOfValue(value) : value;
      if (operandFlaw(fieldNamed(object, field), operand, 'managed', true) !== undefined) continue;
      const where = { [field]: { $literal: operand }, ...(owner !== undefined && { [OWNER]: owner }) };
      const [found, other] = (await this.reader.find(object.name, { where, fields: ['id'], limit: 2 })).records;
      if (other)
        throw new DataError(
          'UNIQUE_VIOLATION',
          `Several records of ${quote(object.name)} have the ${quote(field)} ${quote(textOfValue(value))}.`,
        );
      if (found) return textOfValue(found.id);
    }
    return value;
  }

  /** The fields by which an object's records may be named, the likeliest first. */
  private fieldsOf(object: ObjectBody): string[] {
    const known = this.fields.get(object.name);
    if (known) return known;
    const declared = this.seeds
      .filter((seed) => seed.object === object.name)
      .map(keyFieldsOf)
      .filter(({ length }) => length === 1);
    const marked = Object.keys(object.fields).filter((name) => object.fields[name]?.externalId === true);
    const names = [...new Set([...declared.flat(), ...marked, object.nameField ?? 'name', 'name', 'id'])].filter(
      (name) => {
        const field = fieldOf(object, name);
        return field !== undefined && !isConcealed(field) && !isComputed(field);
      },
    );
    this.fields.set(object.name, names);
    return names;
  }

  /** Where the platform's seeds say whose each row is, a row names only its own organization's. */
  private ownerFor(object: ObjectBody, { values }: SeedRow): string | undefined {
    return tenancyOf(object) === 'divided' && this.tables.tenant.rowsOf === undefined ? ownerOf(values) : undefined;
  }

  private keyOf(object: ObjectBody, field: string, value: unknown, row: SeedRow): string {
    return JSON.stringify([object.name, field, textOfValue(value), this.ownerFor(object, row)]);
  }
}
