import { execFile } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { ROOT, useSandbox } from '../support/server';

const sandbox = useSandbox();

const PROGRAM = `
import createClient from 'openapi-fetch';
import type { paths } from './api.js';

const client = createClient<paths>({ baseUrl: process.argv[2], headers: { authorization: 'Bearer ' + process.argv[3] } });
const path = { type: 'object', name: 'deal' };
const saved = await client.PUT('/api/v1/meta/{type}/{name}', { params: { path, query: { mode: 'draft' } }, body: { fields: {} } });
const refused = await client.POST('/api/v1/meta/{type}/{name}/rollback', { params: { path }, body: { toVersion: 9 } });
const state: 'draft' | 'active' | undefined = saved.data?.state;

// @ts-expect-error The reply is typed.
void saved.data?.nothing;
// @ts-expect-error So are the error codes.
void (refused.error?.code === 'NO_SUCH_CODE');
// @ts-expect-error And the bodies.
void (() => client.POST('/api/v1/tokens', { body: { name: 'x', roles: ['root'] } }));

console.log(state, refused.error?.code);`;

it('yields a typed client that compiles and makes a call', async () => {
  const api = await sandbox.start();
  const compilerOptions = { module: 'node20', target: 'es2023', strict: true, types: ['node'], skipLibCheck: true };
  const cwd = sandbox.folder({
    'openapi.json': (await api.get('/openapi.json')).text,
    'main.ts': PROGRAM,
    'package.json': { type: 'module' },
    'tsconfig.json': { compilerOptions },
  });
  symlinkSync(join(ROOT, 'node_modules'), join(cwd, 'node_modules'));
  const node = (...args) =>
    promisify(execFile)(process.execPath, args, { cwd }).catch((error) =>
      Promise.reject(new Error(error.stdout + error.stderr)),
    );
  await node('node_modules/openapi-typescript/bin/cli.js', 'openapi.json', '--output', 'api.ts');
  await node('node_modules/typescript/bin/tsc');
  expect((await node('main.js', api.url, api.token)).stdout).toBe('draft VERSION_NOT_FOUND\n');
});
