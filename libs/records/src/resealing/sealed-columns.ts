import { sql } from 'kysely';
import { columnKeyOf } from '@metaledger/catalog';
import type { Connection, Db, Shape, Sql } from '@metaledger/datasources';
import { COLUMN_REGISTRY } from '@metaledger/model';
import { ownerOfSecret } from '../columns/codec';
import type { Table } from '../columns/table';
import { PACK, physicalName } from '../tables/managed-layout';

/** A column that may hold sealed values. */
export interface SealedColumn {
  /** For people. */
  name: string;
  table: Sql;
  id: Sql;
  /** What the rows are paged by. */
  key: Sql;
  /** `field` is given for a pack, which holds several. */
  ownerOf(field?: string): string;
  isPack?: boolean;
}

const PLAIN_KEYS: readonly Shape[] = ['integer', 'text', 'uuid'];

/** They come from the database and not from the catalog, since a field that was removed keeps its values. */
export async function managedColumns(db: Db, { dialect, schema }: Connection): Promise<SealedColumn[]> {
  const tables = new Map((await dialect.tables(db, [schema])).map((table) => [table.name.toLowerCase(), table]));
  if (!tables.has(COLUMN_REGISTRY)) return [];
  const claims = await db.rows(
    sql`select object, field, storage, name from ${sql.id(schema, COLUMN_REGISTRY)} where storage = 'secret' or field = 'id' order by 1, 2`,
  );
  return claims.flatMap((cells): SealedColumn[] => {
    const [object = '', field = '', storage, physical = ''] = cells.map(String);
    const isPack = storage !== 'secret';
    const column = isPack ? PACK : physical;
    if (!tables.get(physicalName(object))?.columns.some(({ name }) => name === column)) return [];
    return [
      {
        name: isPack ? `organizations' fields of ${object}` : `${object}.${field}`,
        table: sql.id(schema, physicalName(object)),
        id: sql.id(column),
        key: sql.id('id'),
        ownerOf: (packed) => ownerOfSecret(object, packed ?? field),
        isPack,
      },
    ];
  });
}

/** A table with no plain key is paged by the sealed values themselves, of which no two are alike. */
export function externalColumns({ id: table, object, placement, columns, hasUniqueId }: Table): SealedColumn[] {
  const id = columns.get('id');
  const key = hasUniqueId && id && !id.parts && PLAIN_KEYS.includes(id.shape) ? id.id : undefined;
  return [...columns.values()]
    .filter(({ storage, shape }) => storage === 'secret' && shape !== 'bytes')
    .map((column) => ({
      name: `${object.name}.${column.name}`,
      table,
      id: column.id,
      key: key ?? sql`cast(${column.id} as text)`,
      ownerOf: () => ownerOfSecret(placement.table, columnKeyOf(placement, column.name)),
    }));
}
