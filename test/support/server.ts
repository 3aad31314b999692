import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Client } from './client';

export const ROOT = resolve(__dirname, '../..');
export const EXECUTABLE = join(ROOT, 'dist/apps/metaledger/src/main.js');
export const ADMIN_TOKEN = 'test-admin-token-0123456789abcdef';

export interface ServerOptions {
  /** The data folder. */
  data?: string;
  /** A path, or a bundle. */
  definitions?: string | object;
  store?: string;
  port?: number;
  env?: Record<string, string | undefined>;
  /** A program and arguments to run Node under, such as `prlimit`. */
  under?: string[];
  /** Another installation than this checkout. */
  executable?: string;
}

/** No setting of whoever runs the tests reaches the processes under test. */
export const cleanEnvironment = () =>
  Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(METALEDGER_|FORCE_COLOR)/.test(name)));

/** The built executable, running as a real process on loopback. */
export class Server extends Client {
  output = '';
  child!: ChildProcess;
  exited!: Promise<unknown>;

  constructor(public options: ServerOptions & { data: string }) {
    super('', ADMIN_TOKEN);
  }

  get data() {
    return this.options.data;
  }

  protected definitionsPath() {
    const { data, definitions } = this.options;
    if (typeof definitions === 'string') return definitions;
    writeFileSync(`${data}.bundle.json`, JSON.stringify(definitions));
    return `${data}.bundle.json`;
  }

  /** Starts the process, and does not wait for it to say that it is ready. */
  launch(changes: ServerOptions = {}) {
    const {
      data,
      definitions,
      store,
      port = 0,
      env,
      under = [],
      executable = EXECUTABLE,
    } = (this.options = { ...this.options, ...changes });
    const args = [
      process.execPath,
      executable,
      'serve',
      '--port',
      String(port),
      '--data',
      data,
      ...(store ? ['--store', store] : []),
    ];
    if (definitions) args.push('--definitions', this.definitionsPath());
    const [command, ...rest] = [...under, ...args];
    this.output = '';
    this.child = spawn(command, rest, {
      env: { ...cleanEnvironment(), METALEDGER_ADMIN_TOKEN: ADMIN_TOKEN, ...env },
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    this.exited = once(this.child, 'close');
    this.url = `http://127.0.0.1:${port}`;
    return this;
  }

  async start(changes: ServerOptions = {}) {
    this.launch(changes);
    const url = new Promise<string>((ready) => {
      let found;
      const collect = (chunk) => {
        this.output = (this.output + chunk).slice(-200_000);
        if ((found ??= /"url":"([^"]+)".*"msg":"ready"/.exec(this.output)?.[1])) ready(found);
      };
      this.child.stdout?.on('data', collect);
      this.child.stderr?.on('data', collect);
    });
    this.url = await Promise.race([url, this.exited.then(() => '')]);
    if (!this.url) throw new Error(`The server did not start: ${this.output}`);
    return this;
  }

  async stop(signal: NodeJS.Signals = 'SIGTERM') {
    this.child.kill(signal);
    await this.exited;
  }

  async restart(changes: ServerOptions = {}, signal?: NodeJS.Signals) {
    await this.stop(signal);
    return this.start(changes);
  }
}

/** Owns the folders and processes of some tests, and removes them all afterwards. */
export class Sandbox {
  private root?: string;
  private cleanups: (() => unknown)[] = [];

  folder(files: Record<string, string | Buffer | object> = {}) {
    const folder = mkdtempSync(join((this.root ??= mkdtempSync(join(tmpdir(), 'metaledger-test-'))), 'f-'));
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(dirname(join(folder, name)), { recursive: true });
      writeFileSync(
        join(folder, name),
        typeof content === 'string' || Buffer.isBuffer(content) ? content : JSON.stringify(content, null, 2),
      );
    }
    return folder;
  }

  defer(cleanup: () => unknown) {
    this.cleanups.push(cleanup);
  }

  constructor(private readonly Node = Server) {}

  start = (options: ServerOptions = {}) => this.server(options, this.Node).start();

  /** A real process, whatever `start` gives. */
  spawn = (options: ServerOptions = {}) => this.server(options).start();

  launch = (options: ServerOptions) => this.server(options).launch();

  private server(options: ServerOptions, Node = Server) {
    const server = new Node({ data: join(this.folder(), 'data'), ...options });
    this.defer(() => server.stop('SIGKILL'));
    return server;
  }

  spawnCli(args: string[], server?: Client, env = {}) {
    const settings = {
      ...cleanEnvironment(),
      ...(server && { METALEDGER_URL: server.url, METALEDGER_TOKEN: server.token }),
      ...env,
    };
    const child = spawn(process.execPath, [EXECUTABLE, ...args], { cwd: this.folder(), env: settings });
    const result = { child, status: null, stdout: '', stderr: '', output: '' };
    for (const stream of ['stdout', 'stderr']) {
      child[stream].setEncoding('utf8').on('data', (chunk) => {
        result[stream] += chunk;
        result.output += chunk;
      });
    }
    this.defer(() => child.kill('SIGKILL'));
    return result;
  }

  async cli(args: string[], server?: Client, env = {}) {
    const result = this.spawnCli(args, server, env);
    [result.status] = await once(result.child, 'close');
    return result;
  }

  async clear() {
    for (const cleanup of this.cleanups.splice(0).reverse()) await cleanup();
    if (this.root) rmSync(this.root, { recursive: true, force: true });
    this.root = undefined;
  }
}

/** A sandbox that is cleared after each test, or with `afterAll` after the last. */
export function useSandbox(after = afterEach, Node = Server) {
  const sandbox = new Sandbox(Node);
  after(() => sandbox.clear());
  return sandbox;
}

/** Waits for something that happens in another process. The limit only keeps a failure from hanging. */
export async function eventually<Result>(check: () => Result | Promise<Result>, limitMs = 30_000): Promise<Result> {
  for (const deadline = Date.now() + limitMs; ; await sleep(25)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}
