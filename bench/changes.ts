import { ok } from '../test/support/client';
import { anEdit, bundleJson, compare, median, objectJson, rate, report, timed } from './measure';

const editsOf = (count, label) =>
  `{"objects":[${Array.from({ length: count }, (_, n) => objectJson(`thing_${n}`, label)).join(',')}]}`;

async function withItems(sandbox, count) {
  const server = await sandbox.start();
  server.checksReplies = false;
  for (let from = 0; from < count; from += 10_000)
    ok(await server.post('/apply', bundleJson(from, Math.min(10_000, count - from))));
  return server;
}

async function open(server, name, count) {
  ok(await server.post('/changes', { name }));
  ok(await server.post(`/apply?change=${name}`, editsOf(count, name)));
}

export async function changes(sandbox) {
  const [busy, calm] = [await withItems(sandbox, 500), await withItems(sandbox, 500)];
  // Both run the same code before they are measured, since that alone moves a rate by a fifth.
  for (let n = 0; n < 1000; n++) {
    for (const server of [busy, calm]) await open(server, `open_${n}`, 2);
    ok(await calm.post(`/changes/open_${n}/close`, {}));
  }
  const reads = Array.from({ length: 100 }, (_, n) => ({ path: `/api/v1/meta/object/thing_${n}` }));
  for (const [work, next] of [
    ['Reads', reads],
    ['Saves', () => anEdit(100)],
  ] as const)
    await compare(
      `${work} beside 1,000 open changes, 32 clients`,
      '/s',
      () => rate(busy, 32, next),
      ['all closed', () => rate(calm, 32, next)],
      { rounds: 11 },
    );

  const [large, small] = [await withItems(sandbox, 50_000), await withItems(sandbox, 500)];
  for (const server of [large, small]) await open(server, 'ten', 10);
  const review = (server, name) => () => timed(async () => ok(await server.get(`/changes/${name}`)));
  await compare('Review 10 items of 50,000', 'ms', review(large, 'ten'), ['of 500', review(small, 'ten')], {
    rounds: 300,
  });

  const [reviews, merges] = [[], []];
  for (let round = 0; round < 5; round++) {
    await open(large, `large_${round}`, 1000);
    reviews.push(await review(large, `large_${round}`)());
    merges.push(await timed(async () => ok(await large.post(`/changes/large_${round}/merge`))));
  }
  report('Review 1,000 items', median(reviews), 'ms');
  report('Merge 1,000 items', median(merges), 'ms');
}
