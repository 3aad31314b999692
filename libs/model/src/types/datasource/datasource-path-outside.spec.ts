import { datasource } from '../../../../catalog/src/testing/bodies';
import { draft, given } from '../../../../catalog/src/testing/given';

describe("a stored SQLite datasource's file", () => {
  const withFile = (filename) =>
    draft('datasource', datasource('crm', { driver: 'better-sqlite3', config: { filename } }));

  it.each(['../log.db', '/etc/x.db', 'a/../../x.db', '/data/datasources-2/x.db', 'file:/x.db', ''])(
    'may not be %p',
    (filename) => {
      given()
        .when(withFile(filename))
        .thenRefused('INVALID_METADATA', { rule: 'datasource-path-outside', path: 'config.filename' });
    },
  );

  it.each([':memory:', 'a/b.db', '..hidden.db', '/data/datasources/x.db'])('may be %p', (filename) => {
    given().when(withFile(filename)).thenAppends('DraftSaved');
  });
});
