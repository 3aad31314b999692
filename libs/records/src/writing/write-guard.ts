import { sql } from 'kysely';
import { quote } from '@metaledger/json';
import {
  Definition,
  describeReach,
  mastersOf,
  NEEDS_TRANSFER,
  ObjectAccess,
  OWNER,
  owningFieldOf,
  Refusal,
  ROOT_ALIAS,
  type RowTest,
} from '@metaledger/model';
import { textOfValue } from '../columns/codec';
import type { Row, Table } from '../columns/table';
import { rowById } from '../reading/by-id';
import type { Values } from '../rules/value-checks';
import { hasId } from '../sql/comparison';
import { within } from '../sql/scope';
import { idsOf, Selection } from '../sql/selection';
import { MemberTables } from '../tables/member-tables';
import { Tables } from '../tables/tables';
import type { Visit } from '../tables/visit';

const IDS_PER_QUERY = 1000;

/** Holds a member's writes of one object to its permission sets, inside their transaction. */
export class WriteGuard {
  private readonly access: ObjectAccess;

  private constructor(
    private readonly tables: MemberTables,
    private readonly definition: Definition,
    private readonly table: Table,
  ) {
    this.access = tables.accessTo(definition);
  }

  /** A service has none. `table` has every row and field. */
  static of(tables: Tables, definition: Definition, table: Table): WriteGuard | undefined {
    return tables instanceof MemberTables ? new WriteGuard(tables, definition, table) : undefined;
  }

  readable(visit: Visit): Promise<Table> {
    return this.tables.restricted(this.definition, this.table, 'read', visit);
  }

  /** What the member may see of a record that it has written. */
  shown(record: Row): Row {
    const { access } = this;
    const mayRead = access.may('read');
    return Object.fromEntries(
      Object.entries(record).filter(([name]) => name === 'id' || (mayRead && !access.isHidden(name))),
    );
  }

  /** A record that it may not read is not there. */
  async admit(
    visit: Visit,
    id: string,
    action: 'edit' | 'delete',
    lock?: Parameters<typeof rowById>[4],
  ): Promise<void> {
    const readable = await this.readable(visit);
    const selection = Selection.of(readable, []);
    const found = selection.decode(await rowById(visit.db, readable, selection, id, lock));
    if ((await this.firstOutside(visit, action, idsOf([found]))) !== undefined)
      throw this.forbidden(
        `${action} the record ${quote(id)}`,
        `it may ${action} ${describeReach(this.access.reach(action))}`,
      );
  }

  /** `changed` has what differs from the record, or from a new one's defaults. Whether a hidden field differs is not told. */
  assertMayWrite(sent: Values, changed: Values, isNew: boolean): void {
    const { access, table } = this;
    for (const column of sent.keys()) {
      const { name } = column;
      const { hidden, readOnly } = access.limits.get(name) ?? {};
      const isStamped = isNew && name === OWNER && table.isDivided;
      if (!isStamped && readOnly !== undefined && (changed.has(column) || (!isNew && hidden !== undefined)))
        throw this.forbidden(`write the field ${quote(name)}`, readOnly);
      const isTransfer = name === owningFieldOf(table.object) && changed.has(column);
      if (isTransfer && !(isNew && changed.get(column) === this.tables.caller.name) && !access.may('transfer'))
        throw this.forbidden(`write the field ${quote(name)}`, NEEDS_TRANSFER);
    }
  }

  /** The place of the first record that a write may not leave as it is, with the refusal. */
  async faultIn(visit: Visit, records: readonly Row[], changed?: Values): Promise<[at: number, Refusal] | undefined> {
    const masters = mastersOf(this.table.object).map(([name]) => name);
    const isMoved = [...(changed?.keys() ?? [])].some(({ name }) => masters.includes(name));
    const ids = idsOf(records);
    for (const test of changed
      ? (['edited', ...(isMoved ? ['moved' as const] : [])] as const)
      : (['created'] as const)) {
      const id = await this.firstOutside(visit, test, ids);
      if (id === undefined) continue;
      const why = `it may write only ${describeReach(this.access.reach(test))}`;
      return [Math.max(0, ids.indexOf(id)), this.forbidden('write such a record', why)];
    }
    return undefined;
  }

  /** Whether a deletion may take some records along, or empty one of their lookups. */
  async mayFollow(visit: Visit, field: string, rows: readonly Row[], isCascade: boolean): Promise<boolean> {
    const { object, limits } = this.access;
    if (!isCascade) return !limits.has(field) && (await this.firstOutside(visit, 'edit', idsOf(rows))) === undefined;
    const isUnderMaster =
      object.sharingModel === 'controlled_by_parent' && mastersOf(object).some(([name]) => name === field);
    return isUnderMaster || (await this.firstOutside(visit, 'delete', idsOf(rows))) === undefined;
  }

  private async firstOutside(visit: Visit, test: RowTest, ids: readonly string[]): Promise<string | undefined> {
    const { table } = this;
    const { rows } = (await this.tables.restricted(this.definition, table, test, visit)).member ?? {};
    if (!rows) return undefined;
    // A row that has no id cannot be found again.
    if (!table.columns.has('id')) return '';
    const selection = Selection.of(table, []);
    for (let at = 0; at < ids.length; at += IDS_PER_QUERY) {
      const some = ids.slice(at, at + IDS_PER_QUERY);
      const verdict = sql`case when ${rows(ROOT_ALIAS)} then 1 else 0 end`;
      const found = await visit.db.rows(
        sql`select ${selection.list()}, ${verdict} from ${table.id} as t where ${within(table, hasId(table, some))}`,
      );
      const verdicts = new Map<string, boolean>();
      // Rows of an external table may share an id, and then each of them must pass.
      for (const cells of found) {
        const id = textOfValue(selection.decode(cells).id);
        verdicts.set(id, Number(cells.at(-1)) === 1 && (verdicts.get(id) ?? true));
      }
      const outside = some.find((id) => !verdicts.get(id));
      if (outside !== undefined) return outside;
    }
    return undefined;
  }

  private forbidden(what: string, why: string): Refusal {
    const { tables, table } = this;
    return new Refusal(
      'FORBIDDEN',
      `${quote(tables.caller.name)} may not ${what} of ${quote(table.object.name)}: ${why}.`,
    );
  }
}
