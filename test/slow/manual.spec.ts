import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { commandsOf, filesOf, GUIDES, PAGES, textOf } from '../support/manual';
import { freePort } from '../support/postgres';
import { cleanEnvironment, eventually, EXECUTABLE, ROOT, useSandbox } from '../support/server';

const sandbox = useSandbox();
const { scripts } = JSON.parse(textOf('package.json'));

/** A folder that has what the guides use of a checkout. */
function checkoutWith(files) {
  const folder = sandbox.folder({ ...files, 'package.json': { private: true } });
  const link = (target, path) => symlinkSync(target, join(folder, path));
  mkdirSync(join(folder, 'node_modules/.bin'), { recursive: true });
  for (const name of readdirSync(join(ROOT, 'node_modules')).filter((found) => !found.startsWith('.')))
    link(join(ROOT, 'node_modules', name), `node_modules/${name}`);
  for (const name of ['dist', 'examples']) link(join(ROOT, name), name);
  link(ROOT, 'node_modules/metaledger');
  link(EXECUTABLE, 'node_modules/.bin/metaledger');
  link(join(ROOT, 'node_modules/.bin/tsc'), 'node_modules/.bin/tsc');
  return folder;
}

function shell(script, cwd, env) {
  const child = spawn('bash', ['-c', script], { cwd, env: { ...cleanEnvironment(), ...env }, detached: true });
  const run = { output: '', ended: once(child, 'exit') };
  child.stdout.on('data', (chunk) => (run.output += chunk));
  child.stderr.on('data', (chunk) => (run.output += chunk));
  // The whole group, since a guide may leave a program in the background.
  sandbox.defer(() => spawn('bash', ['-c', `kill -KILL -- -${child.pid}`], { stdio: 'ignore' }));
  return run;
}

/** The commands run in one shell, as a reader's would. Only the ports differ. */
async function follow(page) {
  const ports = { 3000: await freePort(), 3001: await freePort() };
  const moved = (text) => text.replace(/\b300[01]\b/g, (port) => ports[port]);
  const cwd = checkoutWith(
    Object.fromEntries(Object.entries(filesOf(page)).map(([path, code]) => [path, moved(code)])),
  );
  const server = shell(scripts.start, cwd, { METALEDGER_PORT: ports[3000] });
  await eventually(() => expect(server.output).toContain('"msg":"ready"'));

  const steps = commandsOf(page).filter(({ command }) => !/^npm (start|test)\b/.test(command));
  const api = commandsOf('README.md').find(({ command }) => command.startsWith('api()')).command;
  const script = [
    'set -o pipefail',
    'curl() { command curl --fail-with-body "$@"; }',
    api,
    ...steps.map(({ command }, at) => `{ ${command}\n} > .output-${at} 2>&1; echo $? > .status-${at}`),
  ];
  const env = { METALEDGER_URL: moved('http://127.0.0.1:3000'), npm_config_offline: 'true' };
  await shell(moved(script.join('\n')), cwd, env).ended;

  expect(steps).not.toEqual([]);
  for (const [at, { command, fails, prints }] of steps.entries()) {
    const [output, status] = ['output', 'status'].map((kind) => readFileSync(join(cwd, `.${kind}-${at}`), 'utf8'));
    const isAsSaid = (Number(status) !== 0) === fails && prints.every((text) => output.includes(text));
    expect(isAsSaid ? '' : `${command}\nended with ${status}and printed ${output}`).toBe('');
  }
}

const withExamples = PAGES.filter((page) => textOf(page).includes('With `api` as in'));

it.each(['README.md', ...GUIDES, ...withExamples])('runs the commands of %s', follow);

it('has no link to a page or a heading that is not there', () => {
  const anchorsOf = (page) =>
    [...textOf(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const links = PAGES.flatMap((page) =>
    [...textOf(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].map(([, path, anchor]) => ({
      page,
      target: path ? join(dirname(page), path) : page,
      anchor,
    })),
  );
  const isBroken = ({ target, anchor }) =>
    !existsSync(join(ROOT, target)) || (anchor && !anchorsOf(target).includes(anchor));
  expect(links.filter(isBroken)).toEqual([]);
  expect(PAGES.filter((page) => !links.some(({ target }) => target === page))).toEqual([]);
});
