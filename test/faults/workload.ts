import { dataset, datasource, object } from '../../libs/catalog/src/testing/bodies';

/** A small seeded generator (mulberry32). */
export function seeded(seed: number) {
  const next = () => {
    seed = (seed + 0x6d2b79f5) | 0;
    let mixed = Math.imul(seed ^ (seed >>> 15), 1 | seed);
    mixed = (mixed + Math.imul(mixed ^ (mixed >>> 7), 61 | mixed)) ^ mixed;
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
  return {
    between: (low, high) => low + Math.floor(next() * (high - low + 1)),
    pick: (items) => items[Math.floor(next() * items.length)],
  };
}

/** A command on a few contended names. Its id is its request's id and its label, so that the log shows whether it landed. */
function randomCommand(random, id: string): [method: string, route: string, body?: object] {
  const [source, thing, metrics] = ['source', 'thing', 'metrics'].map((prefix) => `${prefix}_${random.between(1, 4)}`);
  const bodies = {
    datasource: datasource(source, { label: id }),
    object: object(thing, { label: id, datasource: source }),
    dataset: dataset(metrics, thing, { label: id }),
  };
  const type = random.pick(Object.keys(bodies));
  const item = `/meta/${type}/${bodies[type].name}`;
  const message = `message=${id}`;
  return random.pick([
    ['PUT', `${item}?${message}`, bodies[type]],
    ['PUT', `${item}?${message}`, bodies[type]],
    ['PUT', `${item}?mode=draft&${message}`, bodies[type]],
    ['POST', `${item}/publish?force=true&${message}`],
    ['POST', `${item}/rollback?${message}`, { toVersion: random.between(1, 20) }],
    ['POST', `${item}/rename?${message}`, { to: bodies[type].name.replace(/\d/, random.between(1, 4)) }],
    ['DELETE', `${item}?${message}`],
    ['DELETE', `${item}?${message}`],
    [
      'POST',
      `/apply?${message}`,
      { datasources: [bodies.datasource], objects: [bodies.object], datasets: [bodies.dataset] },
    ],
  ]);
}

/** Sends a direct command, or a step in the life of a change. `age` moves the clients on to new changes. */
export async function sendRandom(random, node, reviewerToken, id: string, age: number) {
  const send = (method, route, body?, headers = {}) =>
    node.request(method, route, body, { 'x-request-id': id, ...headers });
  const name = `change_${age}_${random.between(1, 3)}`;
  const [method, route, body] = randomCommand(random, id);
  const step = random.between(1, 100);
  if (step <= 60) return send(method, route, body);
  if (step <= 66) return send('POST', '/changes', { name });
  if (step <= 82) return send(method, `${route}&change=${name}`, body);
  if (step <= 90) return send('POST', `/changes/${name}/merge`, { force: true });
  // Setting the same policy again appends nothing, so its outcome cannot be told from its reply.
  if (step > 98) return void (await send('PUT', '/policy', { requiredApprovals: random.pick([0, 0, 1]) }));
  const { digest = '' } = (await node.get(`/changes/${name}`)).body;
  return send(
    'POST',
    `/changes/${name}/approve`,
    { digest, message: id },
    { authorization: `Bearer ${reviewerToken}` },
  );
}

export type Outcome = { id: string } & ({ told: 'committed'; seq: number } | { told: 'nothing' } | { told: 'unknown' });

/** What the caller was told: that it landed, that it did not, or that nobody can say. */
export function outcomeOf(id: string, reply): Outcome {
  if (!reply || reply.body?.code === 'OUTCOME_UNKNOWN') return { id, told: 'unknown' };
  if (reply.status === 500) throw new Error(`${reply.call} gave ${reply.text}`);
  const isEmptyRename = reply.call.includes('/rename?') && !reply.body.commitId;
  if (reply.status >= 300 || isEmptyRename || reply.body.message?.startsWith('Nothing to change'))
    return { id, told: 'nothing' };
  return { id, told: 'committed', seq: reply.body.seq };
}
