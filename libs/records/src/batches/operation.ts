import { DataError } from '@metaledger/databases';
import { isObject } from '@metaledger/json';
import { textOfValue } from '../columns/codec';
import type { Row } from '../columns/table';
import type { Earlier, Written } from '../writing/steps';

/** One write of one record. */
export type Operation = { object: string; ifMatch?: readonly string[] } & (
  | { action: 'create'; data: unknown }
  | { action: 'update'; id: string; data: unknown }
  | { action: 'delete'; id: string }
  | Upsert
);

export interface Upsert {
  action: 'upsert';
  /** The values by which the record is found. */
  key: Row;
  /** What is written if there is no such record, and what if there is. Either may be left undone. */
  data?: unknown;
  changes?: unknown;
  /** It is done only if the operation at this place has created its record. */
  ifCreated?: number;
}

/** What became of an operation. */
export interface Done extends Omit<Written, 'records'> {
  object: string;
  record?: Row;
}

export const doneOf = (object: string, { outcome, records: [record], version, warnings }: Written): Done => ({
  object,
  outcome,
  record,
  version,
  warnings,
});

export const refIn = (value: unknown): number | undefined =>
  isObject(value) && Object.keys(value).length === 1 && typeof value.$ref === 'number' ? value.$ref : undefined;

/** The results so far, which later operations may refer to. */
export class Results implements Earlier {
  private readonly ids = new Set<string>();

  /** With `areLasting`, no later operation deletes a record or belongs to another organization. */
  constructor(
    readonly all: Done[],
    private readonly areLasting: boolean,
  ) {}

  resolve(value: unknown): unknown {
    if (Array.isArray(value))
      return value.map((member) => (refIn(member) === undefined ? (member as unknown) : this.resolve(member)));
    const at = refIn(value);
    if (at === undefined) return value;
    const { record, outcome, object } = this.all[at] ?? {};
    const id = outcome === 'deleted' ? null : (record?.id ?? null);
    if (id === null)
      throw new DataError(
        'VALIDATION_FAILED',
        `{"$ref": ${at}} names no record that an earlier operation has written.`,
        [],
      );
    if (this.areLasting) this.ids.add(`${object} ${textOfValue(id)}`);
    return textOfValue(id);
  }

  hasCreated(at: number): boolean {
    return this.all[at]?.outcome === 'created';
  }

  vouchesFor(object: string, id: string): boolean {
    return this.ids.has(`${object} ${id}`);
  }
}
