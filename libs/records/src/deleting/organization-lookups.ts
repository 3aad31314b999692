import { topics } from '@metaledger/catalog';
import { DataError } from '@metaledger/databases';
import type { Author } from '../columns/given-values';
import { homeOf, type Tables } from '../tables/tables';
import type { Visit } from '../tables/visit';
import { DeletionPlan, type Doomed } from './deletion-plan';
import { type Referrer, Referrers } from './referrers';
import { sweep, unlink } from './sweep';

/** The organizations whose own objects or fields name one of some objects. */
export function organizationsNaming({ catalog }: Tables, objects: readonly string[]): string[] {
  const holders = objects.flatMap((name) => catalog.holders(topics.referringTo({ type: 'object', name })));
  return [
    ...new Set(
      holders.flatMap(({ type, organizationId }) => (catalog.types.find(type)?.isSchema ? (organizationId ?? []) : [])),
    ),
  ];
}

export const isOwnLookup = ({ isOwn }: Referrer): boolean => isOwn;

/** A request in one organization cannot change another's records, so it cannot delete what they name. */
export async function assertNoOwnLookups(tables: Tables, doomed: Doomed, visit?: Visit): Promise<void> {
  const { matches } = await new DeletionPlan(tables, new Referrers(tables), visit).lookupsTo(doomed, isOwnLookup);
  if (matches.length > 0)
    throw new DataError(
      'DELETE_RESTRICTED',
      "Another organization's record refers to it. Only the platform can delete it.",
    );
}

/**
 * Follows one organization's own lookups to shared records that the platform deletes. They never restrict that: where their
 * `deleteBehavior` would, they are emptied.
 */
export async function clearOwnLookups(tables: Tables, doomed: Doomed, author: Author): Promise<void> {
  const { matches } = await new DeletionPlan(tables, new Referrers(tables)).lookupsTo(doomed, isOwnLookup);
  for (const name of new Set(matches.map(({ holder }) => homeOf(holder)))) {
    await tables.connections.use(name, (connection, datasource) =>
      connection.transaction(undefined, (db) =>
        clearOwnLookupsIn({ db, connection, datasource }, tables, doomed, author),
      ),
    );
  }
}

export const clearOwnLookupsIn = (visit: Visit, tables: Tables, doomed: Doomed, author: Author): Promise<void> =>
  sweep(tables, visit, doomed, author, isOwnLookup).catch((error: unknown) => {
    if (!(error instanceof DataError) || error.code !== 'DELETE_RESTRICTED') throw error;
    return empty(tables, visit, doomed, author);
  });

/** A search finds only so many records, so it is repeated until none is left. */
async function empty(tables: Tables, visit: Visit, doomed: Doomed, author: Author): Promise<void> {
  const plan = await new DeletionPlan(tables, new Referrers(tables), visit).lookupsTo(doomed, isOwnLookup);
  const matches = plan.matches.filter((match) => plan.survivors(match).length > 0);
  for (const match of matches) await unlink(visit.db, match, plan, author);
  if (matches.length > 0) await empty(tables, visit, doomed, author);
}
