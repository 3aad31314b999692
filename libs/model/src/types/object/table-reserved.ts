import type { ObjectBody } from '../../fields/object-shape';
import type { Flaw } from '../../findings/finding';

const RESERVED_TABLE = /^(_metaledger|sqlite_)/i;
const RESERVED_SCHEMA = /^(metaledger|information_schema|pg_.*)$/i;

/** The table in which a managed database notes its columns. */
export const COLUMN_REGISTRY = '_metaledger_columns';

export const isReservedSchema = (schema: string): boolean => RESERVED_SCHEMA.test(schema);
export const isReservedTable = (table: string): boolean => RESERVED_TABLE.test(table);

/** An object must not reach the tables of the service, or of the database itself. */
export function tableReserved({ name, external }: ObjectBody): Flaw[] {
  const paths = [
    isReservedTable(external?.remoteName ?? name) && (external?.remoteName ? 'external.remoteName' : 'name'),
    isReservedSchema(external?.remoteSchema ?? '') && 'external.remoteSchema',
  ];
  return paths
    .filter((path) => path !== false)
    .map((path) => ({
      rule: 'table-reserved',
      path,
      message: 'This names a table or schema that belongs to the service or to the database itself.',
      hint: 'Choose another name.',
      refusesDraft: true,
    }));
}

/** The tables in which it notes which log made each table and column, and which database it is. */
export const NAME_REGISTRY = '_metaledger_names';
export const DATABASE_MARK = '_metaledger_database';
