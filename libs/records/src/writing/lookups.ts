import { sql } from 'kysely';
import type { FieldFlaw } from '@metaledger/databases';
import { own, quote } from '@metaledger/json';
import { datasourceOf, type Definition, isLookup } from '@metaledger/model';
import { textOfValue } from '../columns/codec';
import type { Column, Row, Table } from '../columns/table';
import { closedToOrganizations } from '../record-access';
import type { Values } from '../rules/value-checks';
import { hasId } from '../sql/comparison';
import { valuesOf } from '../sql/dialects';
import { Selection } from '../sql/selection';
import { accessOf } from '../tables/member-tables';
import { homeOf, objectOf, type Tables } from '../tables/tables';
import type { Visit } from '../tables/visit';
import type { Earlier } from './steps';

const IDS_PER_QUERY = 2000;

const idsIn = (values: Values, column: Column): string[] => [values.get(column) ?? []].flat().map(textOfValue);

/** Checks that the lookups of some records name records. Those into the host platform's objects cannot be checked. */
export class LookupCheck {
  private readonly targets = new Map<Column, Definition>();
  /** The ids that exist, or why that is not known. A lookup that a write leaves as it is needs no answer. */
  private readonly found = new Map<Column, Set<string> | Error>();

  constructor(
    private readonly tables: Tables,
    private readonly table: Table,
    private readonly batch: readonly Values[],
  ) {
    for (const values of batch) {
      for (const column of values.keys()) {
        const target =
          isLookup(column.field) && !this.targets.has(column) && !this.found.has(column)
            ? tables.find(column.field.reference)
            : undefined;
        if (target && tables.isClosed(target)) this.found.set(column, closedToOrganizations(objectOf(target).name));
        else if (target) this.targets.set(column, target);
      }
    }
  }

  /** It comes before the transaction, so that no connection is held while another is waited for. */
  async lookElsewhere(): Promise<void> {
    for (const [column, target] of this.targets) {
      if (homeOf(target) === datasourceOf(this.table.object)) continue;
      const asking = this.existing(column, target, this.batch);
      this.found.set(column, await asking.catch((error: unknown) => error as Error));
    }
  }

  /** Locks the records that are named, so that none is deleted before the transaction ends. */
  async lookWithin(transaction: Visit, batch: readonly Values[]): Promise<void> {
    for (const [column, target] of this.targets)
      if (homeOf(target) === transaction.datasource.name)
        this.found.set(column, await this.existing(column, target, batch, transaction));
  }

  /** In a list, only the ids that it gains are judged. */
  flawsOf(values: Values, earlier: Earlier | undefined, previous?: Row): FieldFlaw[] {
    return [...this.found].flatMap(([column, found]) => {
      const held = new Set([own(previous, column.name) ?? []].flat().map(textOfValue));
      const ids = idsIn(values, column).filter(
        (id) => !held.has(id) && !earlier?.vouchesFor(column.field.reference ?? '', id),
      );
      if (ids.length > 0 && !(found instanceof Set)) throw found;
      const missing = ids.find((id) => found instanceof Set && !found.has(id));
      if (missing === undefined) return [];
      const [target, object] = [this.targets.get(column), quote(column.field.reference ?? '')];
      const isClosed = target && accessOf(this.tables, target)?.may('read') === false;
      const why = isClosed ? `but the caller may read no record of ${object}` : `which ${object} does not have`;
      const message = `${quote(column.name)} names the record ${quote(missing)}, ${why}.`;
      return { field: column.name, code: 'reference_not_found', message };
    });
  }

  private async existing(
    column: Column,
    target: Definition,
    batch: readonly Values[],
    transaction?: Visit,
  ): Promise<Set<string>> {
    const ids = [...new Set(batch.flatMap((values) => idsIn(values, column)))];
    // A batch may refer to its own records.
    const key = column.field.reference === this.table.object.name ? this.table.columns.get('id') : undefined;
    const keys = [...this.table.columns.values()].filter(({ physical }) => physical === key?.physical);
    const found = new Set(batch.flatMap((values) => keys.flatMap((one) => idsIn(values, one))));
    if (ids.length === 0) return found;
    return this.tables.visit(homeOf(target), transaction, async (visit) => {
      const table = await this.tables.asItIs(visit, target);
      if (!table.columns.has('id')) return found;
      const selection = Selection.of(table, []);
      // An external table has its own foreign keys, and our user may not have the right to lock its rows.
      const lock = transaction && table.managed && !table.isVirtual ? valuesOf(table).lock('key share') : sql``;
      for (let at = 0; at < ids.length; at += IDS_PER_QUERY)
        for (const { id } of await selection.fetch(visit.db, hasId(table, ids.slice(at, at + IDS_PER_QUERY)), lock))
          found.add(textOfValue(id));
      return found;
    });
  }
}
