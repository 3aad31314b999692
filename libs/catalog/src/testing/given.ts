import { BundleReader, itemKey, itemRef, openBundle, readItem, refOf, Refusal, TypeRegistry } from '@metaledger/model';
import type { Caller } from '../access/caller';
import { decide } from '../aggregate/catalog.aggregate';
import { evolve } from '../aggregate/events';
import { changeRequestOf } from '../change-requests/change-requests';
import { isItemEvent } from '../edits/item-events';
import { deploying } from '../renames/in-code';
import { CatalogState } from '../state/catalog-state';
import { Code } from '../state/code';
import { finish } from '../state/steps';

/** A small language for tests that read: given these commands, when this one, then that. */

export const types = new TypeRegistry({ datasourceRoot: '/data/datasources' });
export const [north, south] = [{ organizationId: 'north' }, { organizationId: 'south' }];
export const ADMIN: Caller = { name: 'admin', roles: ['admin'] };

export const itemsOf = (bundle, origin: 'code' | 'runtime' = 'runtime') => {
  const { entries, ...packages } = openBundle(types, bundle);
  const reader = new BundleReader(undefined, origin);
  for (const entry of entries) reader.add(entry);
  return { ...packages, items: reader.finish() };
};

export function codeOf(bundle = {}) {
  const { items, packages } = itemsOf(bundle, 'code');
  const builtIn = itemsOf({ datasources: [{ name: 'default', driver: 'sqlite', config: {} }] }, 'code').items;
  return new Code(
    [...builtIn, ...items].map((item) => ({ ...item, definedIn: `app/${item.ref.name}.json` })),
    packages,
  );
}

const STAMP = { ts: '2026-01-01T00:00:00.000Z', actor: 'admin' };

class World {
  catalog = new CatalogState(types, codeOf());
  seq = 0;
  bodies = new Map();
  /** Every body by its hash, as the log would give a copy's base. */
  bases = new Map();
  /** What the last commit did to active items, for a revert. */
  lastCommit = [];

  decide(step, caller = ADMIN, dryRun = false) {
    const { force, into, by = caller, holdsSecret, ...command } = step(this);
    return {
      ...finish(decide(this.catalog, command, { caller: by, dryRun, force, holdsSecret }, into)),
      actor: by.name,
    };
  }

  deploy(next) {
    const { events } = deploying(this.catalog, this.catalog.code, next);
    const stamp = { ...STAMP, seq: ++this.seq };
    for (const event of [{ event: 'CodeDeployed', hash: next.fingerprint } as const, ...events])
      evolve(this.catalog, { event }, stamp);
    this.catalog.replaceCode(next);
  }

  run(step) {
    if (step instanceof Code) return this.catalog.replaceCode(step);
    if (step.deploys) return this.deploy(step.deploys);
    const { facts, actor } = this.decide(step);
    this.lastCommit = [];
    const seq = ++this.seq;
    for (const fact of facts) {
      const { event } = fact;
      const slot = isItemEvent(event) ? this.catalog.slot(event) : undefined;
      evolve(this.catalog, fact, { ...STAMP, actor, seq });
      if (!isItemEvent(event)) continue;
      if (fact.definition) this.bases.set(fact.definition.hash, { body: fact.definition.body, seq });
      this.bodies.set(`${itemKey(event)}@${event.version}`, { ref: refOf(event), definition: fact.definition, seq });
      this.lastCommit.push({
        ref: refOf(event),
        definition: slot?.active,
        packageId: slot?.packageId,
        version: event.version,
        seq: seq - 1,
      });
    }
  }
}

const onItem =
  (kind) =>
  (type, name, { organizationId = undefined, ...options } = {}) =>
  () => ({ kind, ref: itemRef(type, name, organizationId), ...options });

export const save = (type, body, options = {}) =>
  onItem('save')(type, body.name, { definition: readItem(types.require(type), body.name, body), ...options });
export const draft = (type, body, options = {}) => save(type, body, { kind: 'saveDraft', ...options });
export const publish = onItem('publish');
export const remove = onItem('delete');
export const discard = onItem('discard');
export const rebase = (type, name, options) => (world) =>
  onItem('rebase')(type, name, { bases: world.bases, ...options })();
export const rollback = (type, name, toVersion) => (world) =>
  onItem('rollback')(type, name, { toVersion, past: world.bodies.get(`${type}/${name}@${toVersion}`) })();
export const rename = (type, name, to, part = undefined, options = {}) =>
  onItem('rename')(type, name, {
    to,
    part: part && { kind: Object.keys(part)[0], name: Object.values(part)[0] },
    ...options,
  });
export const apply =
  (bundle, options = {}) =>
  () => ({ kind: 'apply', bundle: itemsOf(bundle), ...options });
export const install = (id) => () => ({
  kind: 'installPackage',
  packageId: id,
  manifest: { id, name: id, version: '1.0.0' },
});
export const onPackage =
  (kind, packageId, options = {}) =>
  () => ({ kind, packageId, ...options });
export const viaAdminRoute = (kind, name, keys = {}, options = {}) =>
  onItem(kind)('datasource', name, { keys, ...options });
export const revertOfLast = () => (world) => ({ kind: 'revert', seq: 1, items: world.lastCommit });
export const setPolicy = (policy) => () => ({ kind: 'setPolicy', policy });

const FIX = { change: 'fix' };

/** A command on the change request "fix". */
export const onChange =
  (kind, more = {}) =>
  (world) => ({ kind, id: FIX, digest: changeRequestOf(world.catalog, FIX)?.digest(), ...more });
export const openChange = onChange('openChange');
export const mergeChange = onChange('mergeChange');
export const inChange = (step) => (world) => ({ ...step(world), into: FIX });

/** The same step, by someone with one role. */
export const by = (name, role, step) => (world) => ({ ...step(world), by: { name, roles: [role] } });

/** A restart with these code definitions. */
export const code = codeOf;

/** The same, and the log takes note of what that code renames. */
export const deployment = (bundle) => ({ deploys: codeOf(bundle) });

export function given(...steps) {
  const world = new World();
  for (const step of steps) world.run(step);
  return {
    world,
    catalog: world.catalog,
    when(step, caller = ADMIN, dryRun = false) {
      const decision = () => world.decide(step, caller, dryRun);
      return {
        /** With `findings`, they are all that there are, in order. */
        thenRefused(code, ...findings) {
          let refusal;
          try {
            decision();
          } catch (error) {
            refusal = error;
          }
          expect(refusal).toBeInstanceOf(Refusal);
          expect(refusal).toMatchObject({ code, ...(findings.length > 0 && { issues: findings }) });
          return refusal;
        },
        thenAppends(...events) {
          expect(decision().facts.map(({ event }) => event)).toMatchObject(
            events.map((event) => (typeof event === 'string' ? { event } : event)),
          );
          world.run(step);
          return world.catalog;
        },
        thenAdvises(...findings) {
          expect(decision().advisories).toMatchObject(findings);
        },
      };
    },
  };
}
