import fc from 'fast-check';
import { Refusal } from '@metaledger/model';
import { MetaledgerService } from '../../apps/metaledger/src/metaledger.service';
import { ADMIN } from '../../libs/catalog/src/testing/given';
import { seed } from '../support/seed';
import { useSandbox } from '../support/server';
import { Marks } from './identity-model';

const sandbox = useSandbox();
const NORTH = { organizationId: 'north' };
const [OBJECTS, FIELDS] = [
  ['a', 'b', 'c'],
  ['p', 'q', 'r', 's'],
];

const WEIGHTS = {
  addObject: 2,
  deleteObject: 1,
  renameObject: 3,
  addField: 6,
  removeField: 3,
  renameField: 6,
  declareRenames: 2,
  addFormula: 1,
  rollback: 3,
  revert: 3,
  editChange: 4,
  mergeChange: 3,
  addOwnField: 4,
  removeOwnField: 1,
  renameOwnField: 2,
  rollbackOwn: 2,
  write: 8,
  promote: 4,
  promoteAgain: 1,
  restart: 0.5,
};
const step = fc.record({
  kind: fc.oneof(
    ...Object.entries(WEIGHTS).map(([kind, weight]) => ({ weight: weight * 2, arbitrary: fc.constant(kind) })),
  ),
  object: fc.constantFrom(...OBJECTS),
  field: fc.constantFrom(...FIELDS),
  pick: fc.nat(11),
  other: fc.nat(11),
  inProduction: fc.boolean(),
});

const marked = (mark) => ({ type: 'text', description: mark });
const marksOf = (fields = {}) =>
  Object.entries<{ description: string }>(fields).map(([name, { description }]): [string, string] => [
    name,
    description,
  ]);
const among = (list, pick) => list[pick % list.length];
const without = (fields, name) => Object.fromEntries(Object.entries(fields).filter(([key]) => key !== name));

/** One server, with what the model knows of it. */
class Node {
  service: MetaledgerService;
  change?: string;
  readonly commits: number[] = [];
  private readonly data = sandbox.folder();

  constructor(readonly marks: Marks) {}

  async start() {
    await this.service?.stop();
    this.service = await MetaledgerService.start({ data: this.data });
    return this;
  }

  async list(type, scope = {}) {
    return (await this.service.items.list(ADMIN, { type, ...scope })).items;
  }

  /** Every write of the environment is an upgrade. */
  async run(work, request) {
    const upgrade = request.organizationId || request.change ? {} : { organizations: 'merge' };
    const { seq } = await work(ADMIN, { force: true, ...upgrade, ...request });
    if (!request.change) this.commits.push(seq);
  }

  command(kind, request) {
    return this.run((...args) => this.service.commands[kind](...args), request);
  }

  async rollback(request, pick) {
    const { events } = await this.service.history.events(ADMIN, request);
    return this.command('rollback', { ...request, toVersion: among(events, pick)?.version ?? 1 });
  }

  save(type, body, more = {}) {
    return this.command('save', { type, name: body.name, body, ...more });
  }

  async story() {
    const { commits } = await this.service.log.page(ADMIN, { limit: 1000 });
    const told = ({ event, name, version, organizationId, identities, renames, restoredFromVersion }) =>
      [
        event,
        name,
        organizationId,
        version && `v${version}`,
        restoredFromVersion,
        JSON.stringify(identities ?? renames),
      ]
        .filter(Boolean)
        .join(' ');
    return commits
      .map(({ seq, command, reverts = '', events }) => `${seq} ${command} ${reverts}: ${events.map(told).join('; ')}`)
      .join('\n');
  }

  /** Every value is read under the field that it was written to, and under no other. */
  async check() {
    const [shared, objects] = [await this.list('object'), await this.list('object', NORTH)];
    this.marks.see(
      'objects',
      objects.map(({ name, description }) => [name, description]),
    );
    for (const [at, { name, description, fields }] of objects.entries()) {
      this.marks.see(description, marksOf(shared[at].fields));
      this.marks.see(
        `${description} north`,
        marksOf(fields).filter(([field]) => !(field in shared[at].fields)),
      );
      const { records } = await this.service.records.find(
        ADMIN,
        name,
        { fields: ['id', ...Object.keys(fields)] },
        NORTH,
      );
      expect({ name, records }).toEqual({ name, records: this.marks.expected(description, marksOf(fields)) });
    }
  }
}

async function perform(
  staging: Node,
  production: Node,
  releases,
  { kind, object: name, field, pick, other, inProduction },
) {
  const isOwn = /Own|write|restart/.test(kind);
  const node = isOwn && inProduction ? production : staging;
  const { service, marks } = node;
  if (kind === 'editChange') node.change ??= (await service.changes.open(ADMIN, { change: marks.fresh() })).name;
  const change = kind === 'editChange' ? { change: node.change } : {};
  const body = among(await node.list('object', change), pick);
  if (kind === 'addObject' || !body) {
    if (node === production || kind === 'editChange' || (await node.list('object')).some((one) => one.name === name))
      return false;
    const description = marks.forNew('objects', name);
    return node.save('object', {
      name,
      description,
      tenancy: { enabled: true },
      fields: { [field]: marked(marks.forNew(description, field)) },
    });
  }

  const stored = marksOf(body.fields).filter(([, mark]) => !mark.startsWith('='));
  const [some, mark] = among(stored, other) ?? [];
  const item = { type: 'object', name: body.name };
  const withFields = (fields, more = {}) => node.save('object', { ...body, fields }, more);
  const formula = { [marks.fresh()]: { type: 'formula', expression: `record.${some}`, description: `=${mark}` } };
  const extension = (await node.list('object_extension', NORTH)).find(({ extend }) => extend === body.name) ?? {
    name: `of_${body.description}`,
    extend: body.name,
    fields: {},
  };
  const own = { type: 'object_extension', name: extension.name, ...NORTH };
  const [ownField] = among(marksOf(extension.fields), other) ?? [];

  switch (
    kind === 'editChange'
      ? among(['addFormula', 'addFormula', 'renameField', 'renameObject', 'rollback'], pick + other)
      : kind
  ) {
    case 'deleteObject':
      return node.command('delete', item);
    case 'renameObject':
      return node.command('rename', { ...item, to: name, ...change });
    case 'addField':
      return (
        !(field in body.fields) &&
        withFields({ ...body.fields, [field]: marked(marks.forNew(body.description, field)) })
      );
    case 'removeField':
      return withFields(without(body.fields, some));
    case 'renameField':
      return !!some && node.command('rename', { ...item, field: some, to: field, ...change });
    case 'declareRenames':
      return (
        !!some &&
        !(field in body.fields) &&
        withFields(
          { ...body.fields, [some]: marked(marks.fresh()), [field]: { ...marked(mark), renamedFrom: some } },
          stored.length === marksOf(body.fields).length ? {} : { dryRun: true },
        )
      );
    case 'addFormula':
      return !!some && withFields({ ...body.fields, ...formula }, change);
    case 'rollback':
      return node.rollback({ ...item, name: pick % 2 ? name : body.name, ...change }, other);
    case 'revert':
      return node.run((...args) => service.reverts.revert(...args), { seq: node.commits.at(-1 - (pick % 3)) ?? 0 });
    case 'mergeChange': {
      const merging = node.change;
      node.change = undefined;
      if (!merging) return false;
      return node.commits.push(
        (await service.changes.merge(ADMIN, { change: merging, force: true, organizations: 'merge' })).seq,
      );
    }
    case 'addOwnField': {
      const added =
        pick % 4 === 0 && some ? formula : { [field]: marked(marks.forNew(`${body.description} north`, field)) };
      return (
        !(field in extension.fields) &&
        node.save(own.type, { ...extension, fields: { ...extension.fields, ...added } }, NORTH)
      );
    }
    case 'removeOwnField':
      return !!ownField && node.save(own.type, { ...extension, fields: without(extension.fields, ownField) }, NORTH);
    case 'renameOwnField':
      return !!ownField && node.command('rename', { ...own, field: ownField, to: field });
    case 'rollbackOwn':
      return node.rollback(own, other);
    case 'write': {
      const values = marksOf((await service.items.get(ADMIN, { ...item, ...NORTH })).item.fields).filter(
        ([, value]) => !value.startsWith('='),
      );
      const { id } = await service.records.create(ADMIN, body.name, Object.fromEntries(values), NORTH);
      return marks.write(
        body.description,
        id,
        values.map(([, value]) => value),
      );
    }
    case 'restart':
      return node.start();
    default:
      if (kind === 'promote') releases.push((await service.bundles.export(ADMIN, { environmentOnly: true })).parse());
      return releases.length > 0 && promote(production, kind === 'promote' ? releases.at(-1) : among(releases, pick));
  }
}

/** A release may be any number of steps ahead, or an earlier one. A second apply changes nothing. */
async function promote(production: Node, bundle) {
  const apply = () => production.service.bundles.apply(ADMIN, { bundle, force: true, organizations: 'merge' });
  await apply();
  expect((await apply()).commitId).toBeUndefined();
  expect(await production.list('object')).toEqual(expect.arrayContaining(bundle.objects ?? []));
}

it('reads every value under the field that it was written to', async () => {
  const done = new Map(Object.keys(WEIGHTS).map((kind) => [kind, 0]));
  const property = fc.asyncProperty(fc.array(step, { minLength: 1, maxLength: 70, size: 'max' }), async (steps) => {
    const [staging, production] = await Promise.all(['s', 'p'].map((prefix) => new Node(new Marks(prefix)).start()));
    const releases = [];
    try {
      for (const given of steps) {
        const heads = [staging, production].map(({ service }) => service.seq);
        const outcome = await perform(staging, production, releases, given).catch((error) => {
          if (!(error instanceof Refusal)) throw error;
          return false;
        });
        if (outcome !== false) done.set(given.kind, done.get(given.kind) + 1);
        for (const [at, node] of [staging, production].entries())
          if (node.service.seq !== heads[at] || given.kind === 'restart') await node.check();
      }
      await Promise.all([staging.check(), production.check()]);
    } catch (error) {
      // Shrinking would start two servers for each try, so the two logs tell the story instead.
      throw new Error(`${error.message}\n${await staging.story()}\n${await production.story()}`, { cause: error });
    } finally {
      await Promise.all([staging.service.stop(), production.service.stop()]);
    }
  });
  await fc.assert(property, { seed, endOnFailure: true, numRuns: Number(process.env.METALEDGER_TEST_RUNS ?? 15) });
  expect([...done].filter(([, count]) => count === 0)).toEqual([]);
}, 600_000);
