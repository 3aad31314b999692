import { DataError } from '@metaledger/databases';
import type { Cells } from '@metaledger/datasources';
import { own, quote } from '@metaledger/json';
import { type Definition, fieldNamed, isComputed, isLookup, lookupTarget } from '@metaledger/model';
import { columnFor, type Row, type Table } from '../columns/table';
import { type Computed, computedOf } from '../computing/computed-values';
import type { Asker } from '../queries/asker';
import { planned, reachable } from '../queries/planning';
import { Selection } from '../sql/selection';
import { accessOf } from '../tables/member-tables';
import { objectOf, type Tables } from '../tables/tables';
import type { Showing } from './record-query';

const MOST = { lookups: 20, depth: 4 };

const invalid = (message: string): DataError => new DataError('INVALID_FIELD', message);

/** What a read shows of one object's records, with the lookups that it gives as records. */
export class Shown {
  readonly computed: Computed;
  readonly expanded = new Map<string, Shown>();
  private readonly asked?: readonly string[];

  constructor(
    tables: Tables,
    asker: Asker,
    readonly definition: Definition,
    { fields, expand = [] }: Showing,
    depth = 0,
    count = { lookups: 0 },
  ) {
    const object = objectOf(definition);
    const access = accessOf(tables, definition);
    // A view that names a hidden field still works for everybody.
    const isShown = (name: string): boolean => !access?.isHidden(name);
    for (const [name, showing] of byLookup(expand).filter(([lookup]) => isShown(lookup))) {
      if (++count.lookups > MOST.lookups || depth >= MOST.depth)
        throw invalid(`A read expands ${MOST.lookups} lookups at most, and ${MOST.depth} in a row.`);
      const field = planned('INVALID_FIELD', () => fieldNamed(object, name));
      const target = isLookup(field) ? reachable(tables, asker, field.reference) : undefined;
      const reason =
        lookupTarget(field) === undefined ? 'it is not a lookup' : 'its records belong to the host platform';
      if (!target) throw invalid(`${quote(name)} cannot be expanded: ${reason}.`);
      this.expanded.set(name, new Shown(tables, asker, target, showing, depth + 1, count));
    }
    this.asked = fields?.length ? [...new Set([...fields.filter(isShown), ...this.expanded.keys()])] : undefined;
    this.computed = computedOf(object, this.asked ?? (access && Object.keys(object.fields).filter(isShown)));
  }

  selection(table: Table): Selection {
    const { asked, computed } = this;
    const { fields } = objectOf(this.definition);
    for (const name of asked ?? []) if (!isComputed(own(fields, name))) columnFor(table, name);
    return asked && !computed.needs.isWhole
      ? Selection.of(table, [...asked, ...computed.needs.fields])
      : Selection.ofAll(table);
  }

  decode(selection: Selection, rows: readonly Cells[]): Row[] {
    const blank = selection.blank(this.computed.fields.map(([name]) => name));
    return rows.map((cells) => selection.decode(cells, blank));
  }

  /** A record without the fields that were read only for its formulas. */
  narrowed(record: Row): Row {
    if (!this.asked) return record;
    return Object.fromEntries(
      ['id', ...this.asked].flatMap((name) => (Object.hasOwn(record, name) ? [[name, record[name]]] : [])),
    );
  }
}

function byLookup(expand: NonNullable<Showing['expand']>): [string, Showing][] {
  if (!Array.isArray(expand)) return Object.entries(expand as Record<string, Showing>);
  const beyond = new Map<string, string[]>();
  for (const path of expand as string[]) {
    const [name = '', ...rest] = path.split('.');
    beyond.set(
      name,
      [...(beyond.get(name) ?? []), ...(rest.length > 0 ? [rest.join('.')] : [])].slice(0, MOST.lookups + 1),
    );
  }
  return [...beyond].map(([name, paths]) => [name, { expand: paths }]);
}
