import { sql } from 'kysely';
import { unavailable } from '@metaledger/databases';
import type { Sql } from '@metaledger/datasources';
import { quote } from '@metaledger/json';
import { OWNER, ROOT_ALIAS } from '@metaledger/model';
import { keyValue } from '../columns/record-ids';
import type { AccessScope, Column, Table } from '../columns/table';
import { aliased } from './aliases';
import { membership } from './comparison';
import { allOf, anyOf } from './conditions';
import { valuesOf } from './dialects';

const known = new WeakMap<Table, Sql | undefined>();

/** Every read and write of a table goes through this, so that nobody reaches a row outside their scope. */
export function within(table: Table, where: Sql): Sql {
  const { member, alias = ROOT_ALIAS } = table;
  if (member) {
    const inOrganization = within(aliased(member.whole, alias), where);
    return member.rows ? allOf([inOrganization, member.rows(alias)]) : inOrganization;
  }
  if (!table.scope) return where;
  if (!known.has(table)) known.set(table, rowsSeen(table, table.scope));
  const seen = known.get(table);
  return seen ? sql`(${where}) and ${seen}` : where;
}

/** A row that belongs to one organization is never shown to another, whatever its object says now. */
function rowsSeen(table: Table, { organizationId, tenancy }: AccessScope): Sql | undefined {
  switch (tenancy) {
    case 'divided':
      return belongsTo(table, organizationId);
    case 'shared':
      return ownerColumnOf(table) && anyOf([belongsTo(table, undefined), belongsTo(table, organizationId)]);
    case 'unstated':
      return anyOf([]);
  }
}

const ownerColumnOf = ({ columns, unboundOwner }: Table): Column | undefined => columns.get(OWNER) ?? unboundOwner;

/** Picks the rows of one organization, or those of none. */
export function belongsTo(table: Table, organizationId: string | undefined): Sql {
  const column = table.isDivided ? table.columns.get(OWNER) : ownerColumnOf(table);
  if (column?.storage !== 'text' && (table.managed || column?.storage !== 'number'))
    throw unavailable(`The object ${quote(table.object.name)} needs a text field "${OWNER}" to say whose each row is.`);
  if (organizationId === undefined) return sql`coalesce(cast(${column.id} as text), '') = ''`;
  return holdsId(table, column, organizationId);
}

/** An external column may take two ids for one, such as 7 and 007, or north and NORTH. */
export function holdsId(table: Table, column: Column, id: string): Sql {
  const matches = membership(table, column, keyValue(table, column, id));
  return table.managed ? matches : sql`${matches} and ${valuesOf(table).text(column.id)} = ${id}`;
}
