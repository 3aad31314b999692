import { sql } from 'kysely';
import { type Definition, type ObjectBody, quote, topics } from '@metaledger/catalog';
import { DataError, type FieldFlaw } from '@metaledger/common';
import type { Row } from '@metaledger/datasources';
import { anyOf } from '../reading/comparison';
import { columnFor, FilterCompiler } from '../reading/filter';
import { hasId, selectRows } from '../reading/queries';
import { type Column, isLookup } from '../tables/table';
import type { Tables } from '../tables/tables';
import type { Values } from './validation';

const IDS_PER_QUERY = 200;
const MOST_AFFECTED = 10_000;

/** The lookups in some records that name no record. Those into the host platform's objects cannot be checked. */
export async function danglingLookups(
  tables: Tables,
  object: string,
  records: readonly Values[],
): Promise<FieldFlaw[]> {
  const flaws: FieldFlaw[] = [];
  const idsIn = (values: Values, column: Column): string[] => [values.get(column) ?? []].flat().map(String);
  const columns = new Set(records.flatMap((values) => [...values.keys()]));
  for (const column of columns) {
    const { field, name } = column;
    const target = isLookup(field)
      ? tables.catalog.served({ type: 'object', name: field.reference })?.definition
      : undefined;
    if (!target?.wellFormed) continue;
    const found = await existingIds(tables, target, [...new Set(records.flatMap((values) => idsIn(values, column)))]);
    // A batch may refer to its own records.
    for (const key of field.reference === object ? columns : [])
      if (key.name === 'id') for (const values of records) idsIn(values, key).forEach((id) => found.add(id));
    records.forEach((values, index) => {
      const missing = idsIn(values, column).find((id) => !found.has(id));
      if (missing !== undefined)
        flaws.push({
          field: name,
          code: 'reference_not_found',
          index,
          message: `${quote(name)} names the record ${quote(missing)}, which ${quote(field.reference ?? '')} does not have.`,
        });
    });
  }
  return flaws;
}

async function existingIds(tables: Tables, target: Definition, ids: readonly string[]): Promise<Set<string>> {
  const found = new Set<string>();
  for (let at = 0; at < ids.length; at += IDS_PER_QUERY) {
    const rows = await tables.use(target, (connection, table) => {
      const key = table.columns.get('id');
      return key
        ? connection.run((db) =>
            selectRows(db, table, [key], anyOf(ids.slice(at, at + IDS_PER_QUERY).map((id) => hasId(table, id)))),
          )
        : Promise.resolve([]);
    });
    for (const { id } of rows) found.add(String(id));
  }
  return found;
}

/** One write that a deletion entails: it deletes a record, or with `unlink` takes an id out of one of its fields. */
export interface Step {
  definition: Definition;
  id: string;
  unlink?: { field: string; without: string };
}

/** Follows each lookup's `deleteBehavior` from a record. Nothing is written, so a restriction refuses the whole. */
export async function deletionPlan(tables: Tables, definition: Definition, id: string): Promise<Step[]> {
  const keyOf = (step: Step): string => JSON.stringify([step.definition.body.name, step.id]);
  const deletions = new Map([[keyOf({ definition, id }), { definition, id }]]);
  const others: (Step & { restricts: boolean })[] = [];
  for (const doomed of deletions.values()) {
    for (const { holder, name, behavior } of lookupsInto(tables, String(doomed.definition.body.name))) {
      for (const row of await recordsNaming(tables, holder, name, doomed.id)) {
        const step = { definition: holder, id: String(row.id) };
        if (behavior === 'cascade') deletions.set(keyOf(step), step);
        else others.push({ ...step, unlink: { field: name, without: doomed.id }, restricts: behavior === 'restrict' });
      }
      if (deletions.size + others.length > MOST_AFFECTED)
        throw new DataError(
          'DELETE_RESTRICTED',
          `One deletion may affect ${MOST_AFFECTED} records at most. Delete some of those that refer to this one first.`,
        );
    }
  }
  const survivors = others.filter((step) => !deletions.has(keyOf(step)));
  const blocker = survivors.find(({ restricts }) => restricts);
  if (blocker) {
    throw new DataError(
      'DELETE_RESTRICTED',
      `The record ${quote(blocker.id)} of ${quote(String(blocker.definition.body.name))} still needs it, in ${quote(blocker.unlink?.field ?? '')}.`,
    );
  }
  return [...survivors, ...[...deletions.values()].reverse()];
}

/** An external table is kept consistent by its owner, so only managed objects are followed. */
function lookupsInto(tables: Tables, object: string): { holder: Definition; name: string; behavior: string }[] {
  const { catalog } = tables;
  const holders = catalog
    .holders(topics.referringTo({ type: 'object', name: object }))
    .filter(({ type }) => type === 'object');
  return holders
    .flatMap((ref) => catalog.served(ref)?.definition ?? [])
    .filter((holder) => holder.wellFormed && tables.isManaged(holder))
    .flatMap((holder) =>
      Object.entries((holder.body as ObjectBody).fields).flatMap(([name, field]) => {
        if (!isLookup(field) || field.reference !== object) return [];
        const behavior = field.deleteBehavior ?? (field.type === 'master_detail' ? 'cascade' : 'set_null');
        return [{ holder, name, behavior: behavior === 'set_null' && field.required ? 'restrict' : behavior }];
      }),
    );
}

async function recordsNaming(tables: Tables, holder: Definition, field: string, id: string): Promise<Row[]> {
  try {
    return await tables.use(holder, (connection, table) => {
      const where = new FilterCompiler(table).compile({
        [field]: table.columns.get(field)?.storage === 'json' ? { $contains: id } : id,
      });
      return connection.run((db) =>
        selectRows(db, table, [columnFor(table, 'id', 'INVALID_FIELD')], where, sql`limit ${MOST_AFFECTED + 1}`),
      );
    });
  } catch (error) {
    if (!(error instanceof DataError)) throw error;
    throw new DataError(
      error.code,
      `The lookup ${String(holder.body.name)}.${field} may name this record, and cannot be checked. ${error.message}`,
    );
  }
}
