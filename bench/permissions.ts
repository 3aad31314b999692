import { ok } from '../test/support/client';
import { numbers, onEachDatabase } from './databases';
import { compare, timed } from './measure';

const text = { type: 'text' };
const RULES = ['region == current_user.region', 'owner_id == current_user.id', 'team in current_user.teams'];
const SAME_FILTER = { $or: [{ region: 'r7' }, { owner_id: 'rep' }, { team: { $in: ['t1', 't2'] } }] };

const setFor = (name) => ({
  name,
  objects: { indexed: { allowRead: true }, scanned: { allowRead: true } },
  rowLevelSecurity: RULES.map((using, at) => ({ name: `rule_${at}`, object: '*', operation: 'select', using })),
});

async function measure(driver, server, _place, execute) {
  const fields = { title: text, region: text, team: text };
  const indexes = ['region', 'team', 'owner_id'].map((field) => ({ fields: [field] }));
  const objects = [{ name: 'indexed', indexes }, { name: 'scanned' }].map((more) => ({
    fields,
    sharingModel: 'public_read',
    ...more,
  }));
  ok(await server.post('/apply', { objects, permissions: [setFor('sales')] }));
  for (const { name } of objects) {
    ok(await server.get(`/data/${name}`));
    await execute(`${numbers(1_000_000)} insert into ${name} (id, title, region, team, owner_id)
      select 'r' || n, 'Row ' || n, 'r' || (n % 4999), 't' || (n % 5003), case when n % 5009 = 0 then 'rep' else 'u' || (n % 5009) end from numbers`);
  }
  if (driver !== 'SQLite') await execute('vacuum analyze');
  const rep = await server.withRoles('rep', [], {
    permissionSets: ['sales'],
    attributes: { region: 'r7', teams: ['t1', 't2'] },
  });
  const service = await server.withRoles('sync', ['data-reader']);
  const pageOf = async (api, name, where?) => ok(await api.post(`/data/${name}/query`, { where }));
  const against = async (work, name, rounds) => {
    const [ours, theirs] = [await pageOf(rep, name), await pageOf(service, name, SAME_FILTER)];
    if (JSON.stringify(ours) !== JSON.stringify(theirs)) throw new Error('The two pages differ.');
    const baseline = () => timed(() => pageOf(service, name, SAME_FILTER));
    await compare(`${driver}: ${work}`, 'ms', () => timed(() => pageOf(rep, name)), ["a service's filter", baseline], {
      rounds,
    });
  };
  await against('a page under three row rules, with indexes', 'indexed', 300);
  await against('the same with no index', 'scanned', 15);
  ok(await server.post('/apply', { permissions: Array.from({ length: 5000 }, (_, n) => setFor(`other_${n}`)) }));
  await against('with indexes, beside 5,000 other sets', 'indexed', 300);
}

export const permissions = (sandbox) => onEachDatabase(sandbox, measure);
