import { type CompiledQuery, DummyDriver, Kysely, type Dialect as KyselyDialect } from 'kysely';
import type { Sql } from './connection';

/** Kysely writes our SQL, and the drivers run it. */
export function compilerOf(dialect: KyselyDialect): (query: Sql | CompiledQuery) => CompiledQuery {
  const writer = new Kysely({
    dialect: {
      createDriver: () => new DummyDriver(),
      createAdapter: () => dialect.createAdapter(),
      createQueryCompiler: () => dialect.createQueryCompiler(),
      createIntrospector: (db) => dialect.createIntrospector(db),
    },
  });
  return (query) => ('parameters' in query ? query : query.compile(writer));
}
