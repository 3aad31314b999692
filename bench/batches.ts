import { dataset } from '../libs/catalog/src/testing/bodies';
import { ok } from '../test/support/client';
import { besideReads, bundleJson, median, objectJson, report, timed } from './measure';

export async function batches(sandbox) {
  for (const count of [5000, 10_000, 20_000]) {
    const server = await sandbox.start();
    const bundle = bundleJson(0, count);
    const { took, longest } = await besideReads(server, async () => ok(await server.post('/apply', bundle)));
    report(`Apply ${count.toLocaleString('en')} objects`, took, 'ms');
    report('  the longest read meanwhile', longest, 'ms');
    await server.stop();
  }

  const server = await sandbox.start();
  for (let from = 0; from < 50_000; from += 10_000) ok(await server.post('/apply', bundleJson(from, 10_000)));
  report('Search 50,000 items, the first time', await timed(async () => ok(await server.get('/meta/_search'))), 'ms');
  const searches = [];
  for (let n = 0; n < 20; n++) {
    await server.save('hook', { name: `probe_${n}` });
    searches.push(await timed(async () => ok(await server.get(`/meta/_search?q=thing_${n}`))));
  }
  report('  again, after a commit', median(searches), 'ms');
  for (const dependants of [0, 100, 1000]) {
    const name = `thing_${dependants}`;
    ok(
      await server.post('/apply', {
        datasets: Array.from({ length: dependants }, (_, n) => dataset(`of_${name}_${n}`, name)),
      }),
    );
    const times = [];
    // Each edit renames a field, so that every dependant must be judged again.
    for (let n = 0; n < 100; n++)
      times.push(
        await timed(async () =>
          ok(await server.put(`/meta/object/${name}?force=true`, objectJson(name).replace('field_0', `renamed_${n}`))),
        ),
      );
    report(`Edit an object with ${dependants} dependants, of 50,000`, median(times), 'ms');
  }
}
