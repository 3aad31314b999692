import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import autocannon from 'autocannon';
import { Client } from '../test/support/client';

const FIELDS = Object.fromEntries(
  Array.from({ length: 22 }, (_, n) => [
    `field_${n}`,
    { type: 'text', label: `Field number ${n}`, description: 'A sentence that explains this field.' },
  ]),
);
const FIELDS_JSON = JSON.stringify({ ...FIELDS, title: { type: 'text' }, amount: { type: 'number' } });

/** An object of about 2.4 KB, as JSON. */
export const objectJson = (name, label = name) => `{"name":"${name}","label":"${label}","fields":${FIELDS_JSON}}`;

export const bundleJson = (from, count) =>
  Buffer.from(`{"objects":[${Array.from({ length: count }, (_, n) => objectJson(`thing_${from + n}`)).join(',')}]}`);

let edits = 0;

/** A request that really changes one of `count` objects. */
export function anEdit(count, prefix = 'thing') {
  const name = `${prefix}_${(++edits * 7919) % count}`;
  return { method: 'PUT', path: `/api/v1/meta/object/${name}`, body: objectJson(name, `edit ${edits}`) };
}

/** Requests a second. `next` makes each request, or a list is sent in turn. Any failure spoils the run. */
export async function rate({ url, token }, connections, next, seconds = 1) {
  const headers = { ...(token && { authorization: `Bearer ${token}` }), 'content-type': 'application/json' };
  // autocannon writes a body's length into the headers that it is given, so each request gets its own.
  const requests = Array.isArray(next)
    ? next
    : [{ setupRequest: (request) => ({ ...request, headers: { ...headers }, ...next() }) }];
  const result = await autocannon({
    url,
    connections,
    duration: seconds,
    requests,
    headers,
  });
  if (result.non2xx + result.errors > 0)
    throw new Error(`${result.non2xx} refusals and ${result.errors} errors at ${url}`);
  return result['2xx'] / result.duration;
}

export const median = (values) => values.toSorted((left, right) => left - right)[values.length >> 1];

export async function timed(work) {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

/** Times some work, and the longest of the reads that one client sends meanwhile. */
export async function besideReads(server, work) {
  await server.save('hook', { name: 'probe' });
  let isDone = false;
  let longest = 0;
  const reading = (async () => {
    while (!isDone) longest = Math.max(longest, await timed(() => server.read('hook', 'probe')));
  })();
  const took = await timed(work);
  isDone = true;
  await reading;
  return { took, longest };
}

type Measurement = () => Promise<number>;

/**
 * Reports a measurement beside its baseline. They take turns, after a few of warming up, so that drift hits both alike.
 * The ratio is the median of the turns' own ratios, and its range is their middle half.
 */
export async function compare(
  work,
  unit,
  measure: Measurement,
  [name, baseline]: [string, Measurement],
  { rounds = 15, warmUps = 4 } = {},
) {
  const turns = [];
  for (let round = -warmUps; round < rounds; round++) {
    const turn = [await measure(), await baseline()];
    if (round >= 0) turns.push(turn);
  }
  const ratios = turns.map(([ours, theirs]) => ours / theirs).sort((left, right) => left - right);
  const [low, middle, high] = [0.25, 0.5, 0.75].map((share) => ratios[Math.floor(rounds * share)].toFixed(2));
  const [ours, theirs] = [0, 1].map((side) => median(turns.map((turn) => turn[side])));
  report(work, ours, unit, `${name}: ${figure(theirs)} ${unit}, ratio ${middle} (${low} to ${high})`);
}

/** `VmRSS` is now, and `VmHWM` the peak. Linux only. */
export const memoryMiB = ({ child }, field = 'VmRSS') =>
  Number(new RegExp(`${field}:\\s+(\\d+)`).exec(readFileSync(`/proc/${child.pid}/status`, 'utf8'))![1]) / 1024;

const figure = (value) => Number(value.toPrecision(3)).toLocaleString('en');

export function report(work, value, unit, against = '') {
  console.log(`  ${work.padEnd(58)}${`${figure(value)} ${unit}`.padStart(14)}   ${against}`);
}

export async function startBaseline(sandbox, script, ...args) {
  const child = spawn(process.execPath, [join(__dirname, 'baselines', script), ...args], {
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  sandbox.defer(() => child.kill());
  const [url] = await once(child.stdout, 'data');
  return new Client(String(url).trim(), 'unused');
}

/** Milliseconds for one request of one client. */
export const timeOf = (server, next) => async () => 1000 / (await rate(server, 1, next));
