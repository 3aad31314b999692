import { DataError } from '@metaledger/databases';
import { isoTimeOf } from '@metaledger/datasources';
import { type ObjectBody, tenancyOf } from '@metaledger/model';
import { Pacer } from '@metaledger/platform';
import type { Sealer } from '@metaledger/secrets';
import { isSameValue, withNumbersKept } from '../columns/exact-values';
import type { Author } from '../columns/given-values';
import type { Column, Row, Table } from '../columns/table';
import { assertCurrent, versionOf } from '../columns/versions';
import { rowById } from '../reading/by-id';
import { atRow, inRow } from '../row-refusals';
import type { Values } from '../rules/value-checks';
import { Selection } from '../sql/selection';
import { hasSeveralSeries, keepNumbers } from './autonumber';
import { namingFields } from './blame';
import { insertRecord, updateRecord, withGenerated } from './mutations';
import { assertStaysWithOwner } from './ownership';
import { type Part, Preparation } from './preparation';
import type { Site, Step, Transaction, Written } from './steps';
import { WriteGuard } from './write-guard';

/** An update whose record is known only once the transaction has begun. */
export interface Update extends Omit<Step, 'run'> {
  table: Table;
  guard?: WriteGuard;
  run(transaction: Transaction, id: string, ifMatch?: readonly string[]): Promise<Written>;
}

/** Makes the steps that create and update records. All that a write is judged by is read in its own transaction. */
export class RecordWriter {
  constructor(
    private readonly sealer: Sealer,
    private readonly author: Author,
  ) {}

  async creation(site: Site, part: Part): Promise<Step> {
    const { author } = this;
    const ready = await Preparation.of(site, part, true, author, this.sealer);
    const { table, guard } = ready;
    const run = async (transaction: Transaction): Promise<Written> => {
      const { db } = transaction.visit;
      const batch = await ready.begin(transaction);
      ready.assertMayCreate(batch);
      ready.assertValid(transaction, batch);
      const written: Written = { outcome: 'created', records: [], warnings: [] };
      const pacer = new Pacer();
      if (author.loads) await pacer.each(batch, (values) => keepNumbers(db, table, values));
      // Where a rule or a number depends on the object's own records, each new one waits until those before it are written.
      const size = ready.readsOwnObject || hasSeveralSeries(table) ? 1 : batch.length;
      for (let from = 0; from < batch.length; from += size) {
        const whole: Values[] = [];
        await pacer.each(batch.slice(from, from + size), (values, at) =>
          inRow(ready.placeOf(from + at), async () => whole.push(await withGenerated(db, table, values, author))),
        );
        written.warnings.push(...(await ready.judge(transaction, whole, from)));
        await pacer.each(whole, (values, at) =>
          insertRecord(db, table, ready.concealed(values, from + at)).then(
            (record) => written.records.push(record),
            (error: unknown) => {
              throw atRow(namingFields(error, table, [batch[from + at] as Values]), ready.placeOf(from + at));
            },
          ),
        );
      }
      const [at, refusal] = (await guard?.faultIn(transaction.visit, written.records)) ?? [0];
      if (refusal) throw atRow(refusal, ready.placeOf(at));
      return versioned(ready, written);
    };
    return { ...ready.needs(site, true), run };
  }

  /** Only the values that change are judged and written, so a record that was read can always be sent back. */
  async update(site: Site, part: Part): Promise<Update> {
    const { author } = this;
    const ready = await Preparation.of(site, part, false, author, this.sealer);
    const { table, guard } = ready;
    const run: Update['run'] = async (transaction, id, ifMatch) => {
      const { db } = transaction.visit;
      const [sent = new Map<Column, unknown>()] = await ready.begin(transaction);
      await guard?.admit(transaction.visit, id, 'edit', 'no key update');
      const selection = Selection.ofAll(table);
      const cells = await rowById(db, table, selection, id, 'no key update');
      const previous = selection.decode(cells);
      assertCurrent(table, guard?.shown(previous) ?? previous, ifMatch);
      const changes: Values = new Map();
      for (const [column, value] of sent) {
        // Not even a migration turns a version back, which would let a stale `If-Match` pass again.
        const isOlder =
          table.managed &&
          column.name === 'updated_at' &&
          (isoTimeOf(value) ?? '~') < (isoTimeOf(previous.updated_at) ?? '');
        if (isOlder || isSameValue(column, value, previous[column.name])) continue;
        changes.set(
          column,
          column.storage === 'json' ? withNumbersKept(value, selection.cellOf(cells, column)) : value,
        );
      }
      guard?.assertMayWrite(sent, changes, false);
      if (changes.size === 0 && author.loads === 'seed')
        return { outcome: 'unchanged', records: [previous], warnings: [] };
      if (table.isDivided || tenancyOf(table.object) === 'shared')
        assertStaysWithOwner(
          previous,
          [...changes.keys()].map(({ name }) => name),
        );
      ready.assertValid(transaction, [changes], previous);
      const warnings = await ready.judge(transaction, [changes], 0, previous);
      if (changes.size === 0 && !table.managed)
        return versioned(ready, { outcome: 'updated', records: [previous], warnings });
      if (author.loads) await keepNumbers(db, table, changes, new Map([...valuesIn(table, previous), ...changes]));
      const record = await updateRecord(db, table, { id, previous }, ready.concealed(changes, 0), author).catch(
        (error: unknown) => {
          throw namingFields(error, table, [changes]);
        },
      );
      const [, refusal] = (await guard?.faultIn(transaction.visit, [record], changes)) ?? [];
      if (refusal) throw refusal;
      return versioned(ready, { outcome: 'updated', records: [record], warnings });
    };
    return { ...ready.needs(site, false), table, guard, run };
  }
}

/** A version may be a digest of its record, so it is made of what the caller sees. */
function versioned({ table: { managed }, guard }: Preparation, written: Written): Written {
  if (guard) written.records = written.records.map((record) => guard.shown(record));
  const [record] = written.records;
  written.version = record && versionOf(record, managed);
  return written;
}

const valuesIn = ({ columns }: Table, record: Row): [Column, unknown][] =>
  [...columns.values()].map((column) => [column, record[column.name]]);

const MOST_DEFAULT_BYTES = 16 * 1024 * 1024;

/** A small request would otherwise make a large batch. */
export function assertDefaultsFit({ fields }: ObjectBody, count: number): void {
  const defaults = count > 1 ? Object.values(fields).flatMap(({ defaultValue }) => defaultValue ?? []) : [];
  if (JSON.stringify(defaults).length * count > MOST_DEFAULT_BYTES)
    throw new DataError(
      'VALIDATION_FAILED',
      'With its default values this batch passes the limit of 16 MiB. Send smaller ones.',
      [],
    );
}
