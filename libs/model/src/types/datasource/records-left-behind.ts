import { valueAt, words } from '@metaledger/json';
import type { Flaw } from '../../findings/finding';
import { type DatasourceBody, isManaged } from './datasource-shape';

/** The keys of a datasource that say where its records are. */
const PLACE = words('driver config.filename config.url config.host config.database config.schema');

/** Warns when a managed datasource is pointed at another database. */
export function recordsLeftBehind(before: DatasourceBody, after: DatasourceBody | undefined): Flaw[] {
  const path = after && isManaged(before) && PLACE.find((key) => valueAt(before, key) !== valueAt(after, key));
  const message = 'If this is another database, the records stay in the one that it had.';
  const hint = 'Nothing is copied or destroyed. A rollback shows them again.';
  return path ? [{ rule: 'values-hidden', severity: 'warning', path, message, hint }] : [];
}
