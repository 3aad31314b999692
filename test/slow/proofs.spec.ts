import { createPublicKey } from 'node:crypto';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { verifyCheckpoint } from '@sigstore/verify/dist/tlog/checkpoint';
import { verifyMerkleInclusion } from '@sigstore/verify/dist/tlog/merkle';
import Database from 'better-sqlite3';
import { page } from '../../libs/catalog/src/testing/bodies';
import { ok, outcome } from '../support/client';
import { describeIf } from '../support/programs';
import { useSandbox } from '../support/server';
import { STORES } from '../support/stores';

const sandbox = useSandbox();
const fromBase64 = (text) => Buffer.from(text, 'base64');

async function textOf(api, route) {
  const reply = await api.get(route);
  ok(reply);
  return reply.text;
}

/** Sigstore's code judges the signature and the path. This only takes the file apart for it. */
function provenBySigstore(file, key) {
  const [, name, id, bytes] = /^([^+]+)\+(\w+)\+(\S+)/.exec(key);
  const x = fromBase64(bytes).subarray(1).toString('base64url');
  const publicKey = createPublicKey({ format: 'jwk', key: { kty: 'OKP', crv: 'Ed25519', x } });
  const [, extra, index, ...hashes] = file.split('\n\n')[0].split('\n');
  const entry = {
    canonicalizedBody: fromBase64(extra.split(' ')[1]),
    inclusionProof: {
      logIndex: index.split(' ')[1],
      hashes: hashes.map(fromBase64),
      checkpoint: { envelope: file.slice(file.indexOf('\n\n') + 2) },
    },
  };
  verifyMerkleInclusion(entry, verifyCheckpoint(entry, [{ logID: Buffer.from(id, 'hex'), baseURL: name, publicKey }]));
  return JSON.parse(String(entry.canonicalizedBody));
}

it("proves every commit of the first release's log, and later ones, to a verifier that we did not write", async () => {
  const data = join(sandbox.folder(), 'data');
  await sandbox.cli(['restore', join(__dirname, '../fixtures/0.1.0/log.backup'), '--data', data]);
  const api = await sandbox.start({ data });
  const [key, early] = [await textOf(api, '/log/key'), await textOf(api, '/log/2/proof')];
  await api.save('page', page('new', { label: 'Åsa' }), '?message=%F0%9F%94%91');
  await api.save('page', page('new'));
  const { seq: head } = ok(await api.post('/meta/page/new/erase', { reason: 'A test' }));
  for (let seq = 1; seq <= head; seq++)
    expect(provenBySigstore(await textOf(api, `/log/${seq}/proof`), key).seq).toBe(seq);
  expect(() => provenBySigstore(early.replace('index 1', 'index 2'), key)).toThrow();

  const checkpoint = await textOf(api, '/log/checkpoint');
  await api.restart();
  expect([await textOf(api, '/log/key'), await textOf(api, '/log/checkpoint')]).toEqual([key, checkpoint]);
  const routes = [
    '0/proof',
    `${head + 1}/proof`,
    'x/proof',
    'consistency',
    'consistency?from=3&to=2',
    `consistency?from=1&to=${head + 1}`,
  ];
  expect((await Promise.all(routes.map((route) => api.get(`/log/${route}`)))).map(({ status }) => status)).toEqual([
    404, 404, 400, 400, 400, 400,
  ]);
  expect(ok(await api.get(`/log/consistency?from=${head}`))).toEqual({ proof: [] });
  const bound = await api.withRoles('north-auditor', ['auditor'], { organizationId: 'north' });
  for (const route of ['key', 'checkpoint', '1/proof', 'consistency?from=1'])
    expect(outcome(await bound.get(`/log/${route}`))).toBe('403 FORBIDDEN');
});

it('checks a proof with no server, however its file was saved', async () => {
  const [api, other] = await Promise.all([sandbox.start(), sandbox.start()]);
  await api.save('page', page('home'), '?message=Hello');
  const [key, proof] = [await textOf(api, '/log/key'), await textOf(api, '/log/2/proof')];
  await api.stop();
  const check = (content, given = key) =>
    sandbox.cli(['verify', '--proof', join(sandbox.folder({ proof: content }), 'proof'), '--key', given]);
  const saved = [
    proof,
    proof.trimEnd(),
    `\ufeff${proof.replaceAll('\n', '\r\n')}`,
    Buffer.from(`\ufeff${proof}`, 'utf16le'),
  ];
  for (const { stdout } of await Promise.all(
    saved.map((content) => check(content, join(sandbox.folder({ key }), 'key'))),
  ))
    expect(stdout).toMatch(/^Proven: this is commit 2 of 2 [^]*"Hello"/);
  const failures = await Promise.all([
    check(proof, await textOf(other, '/log/key')),
    check(proof.slice(0, 300)),
    check(proof, 'a+b'),
  ]);
  expect(failures.map(({ status, output }) => `${status} ${output}`)).toEqual([
    expect.stringMatching(/^1 .*not signed with that key/),
    expect.stringMatching(/^1 .*not a whole proof file/),
    expect.stringMatching(/^2 .*--key must be/),
  ]);
});

it('has a witness that follows a growing log, and keeps its evidence of one that was cut or rewritten', async () => {
  const api = await sandbox.start();
  const [key, state, earlier] = [
    await textOf(api, '/log/key'),
    join(sandbox.folder(), 'state'),
    join(sandbox.folder(), 'data'),
  ];
  const witness = async () => {
    const { status, stdout } = await sandbox.cli(['witness', '--state', state, '--key', key], api);
    return `${status} ${stdout}`;
  };
  expect(await witness()).toMatch(/^0 Kept a first/);
  await api.stop();
  cpSync(api.data, earlier, { recursive: true });
  await api.start();
  for (const name of ['a', 'b']) await api.save('page', page(name));
  expect(await witness()).toMatch(/^0 Consistent: the log had 1 commit, and has 3/);
  const evidence = readFileSync(state, 'utf8');

  await api.restart({ data: earlier });
  expect(await witness()).toMatch(/^1 .* was cut/);
  for (const name of ['a', 'c']) await api.save('page', page(name));
  expect(await witness()).toMatch(/^1 .* was rewritten/);
  await api.save('page', page('d'));
  expect(await witness()).toMatch(/^1 .* was rewritten/);
  expect(readFileSync(state, 'utf8')).toBe(evidence);
  writeFileSync(state, 'My notes');
  expect([await witness(), readFileSync(state, 'utf8')]).toEqual([
    expect.stringMatching(/^1 .*holds no checkpoint/),
    'My notes',
  ]);
});

it('signs nothing over a store that was edited under it', async () => {
  const api = await sandbox.start();
  for (const name of ['a', 'b']) await api.save('page', page(name));
  new Database(join(api.data, 'log.db'))
    .exec("update records set header = replace(header, 'admin', 'other') where seq = 2")
    .close();
  expect(outcome(await api.get('/log/checkpoint'))).toBe('503 SERVICE_UNAVAILABLE');
});

for (const { kind, available, create } of STORES.slice(1)) {
  describeIf(available)(`nodes that share ${kind}`, () => {
    it('sign alike once they are given the key, and not at all before', async () => {
      const [store, env] = [await create(sandbox), { METALEDGER_SIGNING_KEY: 'the key that all nodes have' }];
      const [one, two, keyless] = await Promise.all(
        [env, env, {}].map((given) => sandbox.start({ store, env: given })),
      );
      const refused = await keyless.get('/log/key');
      expect([refused.status, refused.body.message]).toEqual([503, expect.stringContaining('METALEDGER_SIGNING_KEY')]);
      await textOf(one, '/log/checkpoint');
      const { seq } = await keyless.save('page', page('home'));
      const proof = await textOf(one, `/log/${seq}/proof`);
      expect([
        await textOf(two, `/log/${seq}/proof`),
        provenBySigstore(proof, await textOf(two, '/log/key')).seq,
      ]).toEqual([proof, seq]);
    });
  });
}
