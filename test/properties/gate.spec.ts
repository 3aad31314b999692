import fc from 'fast-check';
import { CatalogState, finish, forkOf, impactOf } from '@metaledger/catalog';
import { Definition, itemKey, itemRef } from '@metaledger/model';
import { codeOf, types } from '../../libs/catalog/src/testing/given';
import { seed } from '../support/seed';
import { items, ORGANIZATIONS } from './arbitraries';
import { errorsOf, withItems } from './oracle';

const refOf = ({ type, body, organizationId }) => itemRef(type, body.name, organizationId);

function put(catalog, item, deleted = false) {
  catalog.put({
    ref: refOf(item),
    version: 1,
    activeVersion: 1,
    active: deleted ? undefined : Definition.of(types.require(item.type), item.body),
  });
}

it('finds an added error exactly when the oracle does, from any state, broken or not', () => {
  const verdicts = { refused: 0, accepted: 0 };
  const property = fc.property(
    items(6, 14),
    items(0, 4),
    items(1, 2),
    fc.array(fc.boolean(), { minLength: 2 }),
    (stored, pending, changes, deletions) => {
      const committed = new CatalogState(types, codeOf());
      finish(committed.indexHolders());
      for (const item of stored) put(committed, item);
      // As in a group commit, some of what came before is only in a fork.
      const before = forkOf(committed);
      for (const item of pending) put(before, item);
      const after = forkOf(before);
      changes.forEach((item, at) => put(after, item, deletions[at]));

      const model = withItems(stored, pending);
      const standing = errorsOf(model, ORGANIZATIONS);
      const added = [...errorsOf(withItems(model, changes, deletions), ORGANIZATIONS)].filter(
        (error) => !standing.has(error) && !standing.has(error.replace(/^\w+/, 'undefined')),
      );
      const { errors } = finish(impactOf(before, after, changes.map(refOf)));
      expect(new Set(errors.map(({ item, rule }) => `${itemKey(item)} ${rule}`))).toEqual(
        new Set(added.map((error) => error.split(' ').slice(1, 3).join(' '))),
      );
      verdicts[added.length > 0 ? 'refused' : 'accepted']++;
    },
  );
  fc.assert(property, { seed, numRuns: 3000 });
  expect(Math.min(verdicts.refused, verdicts.accepted)).toBeGreaterThan(500);
});
