import { join } from 'node:path';
import Database from 'better-sqlite3';
import { dataset, object } from '../libs/catalog/src/testing/bodies';
import { ok } from '../test/support/client';
import { besideReads, compare, median, report, timed } from './measure';

/** Times a rename, and the first read of a record after it. Each turn takes a name that is new. */
function renaming(server, name, isOfField) {
  let [turn, present] = [0, isOfField ? 'title' : name];
  return () =>
    timed(async () => {
      const [from, to] = [present, `${name}_${++turn}`];
      ok(await server.post(`/meta/object/${isOfField ? name : from}/rename`, isOfField ? { field: from, to } : { to }));
      await server.get(`/data/${isOfField ? name : to}/r1`);
      present = to;
    });
}

export async function renames(sandbox) {
  const server = await sandbox.start();
  server.checksReplies = false;
  for (const name of ['full', 'empty']) {
    await server.save('object', object(name));
    ok(await server.get(`/data/${name}`));
  }
  new Database(join(server.data, 'default.db'))
    .exec(
      `with recursive numbers(n) as (select 1 union all select n + 1 from numbers where n < 1000000)
       insert into "full" (id, title) select 'r' || n, 'Row ' || n from numbers`,
    )
    .close();
  for (const kind of ['a field', 'an object']) {
    const [full, empty] = ['full', 'empty'].map((name) => renaming(server, name, kind === 'a field'));
    await compare(`Rename ${kind} with 1,000,000 records`, 'ms', full, ['with none', empty], { rounds: 100 });
  }

  await server.save('object', object('often'));
  const logBytes = async () => (await server.get('/log/export')).text.length;
  const [start, sizes, renameOnce] = [await logBytes(), [], renaming(server, 'often', true)];
  for (let count = 1; count <= 400; count++) {
    await renameOnce();
    if (count === 40 || count === 400) sizes.push((await logBytes()) - start);
  }
  report("The log's bytes for 400 renames of a field, as a multiple of those for 40", sizes[1] / sizes[0], '');

  const datasets = Array.from({ length: 10_000 }, (_, n) => dataset(`of_hub_${n}`, 'hub'));
  ok(await server.post('/apply', { objects: [object('hub')], datasets }));
  const runs = [];
  for (let turn = 0; turn < 5; turn++) {
    const body = { field: turn === 0 ? 'amount' : `amount_${turn}`, to: `amount_${turn + 1}` };
    runs.push(await besideReads(server, async () => ok(await server.post('/meta/object/hub/rename', body))));
  }
  report('Rename a field with 10,000 dependants', median(runs.map(({ took }) => took)), 'ms');
  report('  the longest read meanwhile', Math.max(...runs.map(({ longest }) => longest)), 'ms');
}
