import fc from 'fast-check';
import { COMMAND_NAMES, EVENT_NAMES } from '@metaledger/catalog';
import { recordsLessErased } from '@metaledger/event-log';
import { replayOffline } from '@metaledger/ledger/history/offline-replay';
import { Definition, itemKey, Refusal } from '@metaledger/model';
import { MetaledgerService } from '../../apps/metaledger/src/metaledger.service';
import { text } from '../../libs/catalog/src/testing/bodies';
import { ADMIN } from '../../libs/catalog/src/testing/given';
import { seed } from '../support/seed';
import { useSandbox } from '../support/server';
import { ORGANIZATIONS } from './arbitraries';
import { command, run, TOUR } from './commands';
import { errorsOf } from './oracle';

const sandbox = useSandbox();

const codeWith = (fields) => ({ objects: [{ name: 'coded', fields }] });

async function served(service: MetaledgerService, at?: number) {
  const lists = ORGANIZATIONS.flatMap((organizationId) =>
    ['object', 'dataset', 'dashboard', 'view'].map((type) =>
      service.items.list(ADMIN, { type, organizationId, at, preview: type === 'dataset' }),
    ),
  );
  return Promise.all([
    service.bundles.export(ADMIN, { at, includeCode: true }).then((bundle) => bundle.parse()),
    service.packages.list(ADMIN, { at }),
    // Now these are kept up commit by commit, and in the past they are worked out afresh.
    service.overview.search(ADMIN, { at }).then(({ items }) => items.map((item) => JSON.stringify(item)).sort()),
    service.overview.search(ADMIN, { at, organizationId: 'north' }),
    ...lists,
  ]);
}

const catalogOf = (service) => service.live.catalog;

const activeItemsOf = (service) =>
  catalogOf(service)
    .slots()
    .flatMap(({ ref, active }) =>
      active && !['page', 'object_extension'].includes(ref.type) ? [{ ...ref, body: JSON.parse(active.text) }] : [],
    );

/** All that a catalog holds: its slots, and each table of each feature. */
function stateOf(catalog) {
  const tables = [...catalog.tables.keys()].map((table) => [table.name, Object.fromEntries(catalog.entries(table))]);
  const slots = Object.fromEntries(catalog.slots().map((slot) => [itemKey(slot.ref), slot]));
  // A step of a name links to all earlier ones, so the one chain of the whole catalog is enough.
  const plain = (key, value) => {
    if (key === 'ofName' || key === 'ofIdentity') return value && [value.name, value.seq];
    return value instanceof Definition ? value.text : value instanceof Map ? [...value] : value;
  };
  return JSON.parse(JSON.stringify({ slots, ...Object.fromEntries(tables) }, plain));
}

/** Every event of the log, in order, with nothing skipped. */
const plainFold = ({ live }) => replayOffline(recordsLessErased(live.stream.log, 'catalog'), live.catalog.types);

it('Replay equals live and a plain fold, a read of the past equals what was served, and no command adds an error', async () => {
  const [commands, events] = [new Set(), new Set()];
  const property = fc.asyncProperty(
    fc.array(fc.array(command, { minLength: 1, maxLength: 3 }), { minLength: 25, maxLength: 25 }),
    async (groups) => {
      const data = sandbox.folder();
      await (await MetaledgerService.start({ data, definitions: codeWith({ old: text }) })).stop();
      const options = { data, definitions: codeWith({ title: { ...text, renamedFrom: 'old' } }) };
      let service = await MetaledgerService.start(options);
      try {
        const moments = new Map();
        for (const group of groups) {
          // Commands that are sent together are decided in one group commit.
          const results = await Promise.allSettled(group.map((step) => run(service, step)));
          for (const result of results) if (result.status === 'rejected') expect(result.reason).toBeInstanceOf(Refusal);
          expect([...errorsOf(activeItemsOf(service), ORGANIZATIONS)]).toEqual([]);
          // An erasure changes what reads of the past show.
          if (group.some(({ kind }) => kind === 'erase')) moments.clear();
          if (!moments.has(service.seq)) moments.set(service.seq, await served(service));
        }
        const [live, head] = [stateOf(catalogOf(service)), service.seq];
        await service.stop();
        service = await MetaledgerService.start(options);
        expect([stateOf(catalogOf(service)), service.seq]).toEqual([live, head]);
        expect(stateOf(await plainFold(service))).toEqual(live);
        expect(await served(service)).toEqual(moments.get(head));
        for (const [seq, expected] of moments) expect(await served(service, seq)).toEqual(expected);
        for (const commit of (await service.log.page(ADMIN, { limit: 1000 })).commits) {
          commands.add(commit.command);
          for (const { event } of commit.events) events.add(event);
        }
      } finally {
        await service.stop();
      }
    },
  );
  await fc.assert(property, { seed, numRuns: 15, endOnFailure: true, examples: [[TOUR.map((step) => [step])]] });
  // A new command or event fails here until it is generated too.
  expect(COMMAND_NAMES.filter((name) => !commands.has(name))).toEqual([]);
  expect([...EVENT_NAMES].filter((name) => !events.has(name))).toEqual([
    'StorageAssigned',
    'SchemaAdded',
    'RenamedInCode',
  ]);
});

it('A refused command committed nothing, and a committed one was not refused', async () => {
  const group = fc.array(command, { minLength: 2, maxLength: 8 });
  const seen = { committed: 0, refused: 0 };
  const property = fc.asyncProperty(fc.array(group, { minLength: 12, maxLength: 12 }), async (groups) => {
    const service = await MetaledgerService.start({ data: sandbox.folder() });
    try {
      const told = new Map<string, { seq?: number; isRefused: boolean }>();
      for (const [round, steps] of groups.entries()) {
        const send = async (step, at) => {
          const requestId = `${round}.${at}`;
          const reply = await run(service, { ...step, requestId }).catch((error) => {
            expect(error).toBeInstanceOf(Refusal);
            return { success: false };
          });
          told.set(requestId, { seq: reply.seq, isRefused: !reply.success });
        };
        await Promise.all(steps.map(send));
      }
      const { commits } = await service.log.page(ADMIN, { after: 1, limit: 1000 });
      const { refusals } = await service.log.refusals(ADMIN, { limit: 1000 });
      const isOwn = ({ requestId }) => !requestId.endsWith('.more');
      for (const { requestId, seq, command: kind } of commits.filter(isOwn))
        expect(told.get(requestId)).toEqual({ seq: kind === 'reseal' ? undefined : seq, isRefused: false });
      for (const { requestId } of refusals.filter(isOwn)) expect(told.get(requestId).isRefused).toBe(true);
      seen.committed += commits.length;
      seen.refused += refusals.length;
    } finally {
      await service.stop();
    }
  });
  await fc.assert(property, { seed, numRuns: 10, endOnFailure: true });
  expect(Math.min(seen.committed, seen.refused)).toBeGreaterThan(100);
});
