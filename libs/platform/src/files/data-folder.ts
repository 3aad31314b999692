import { randomBytes } from 'node:crypto';
import { linkSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { decodeText, NotText } from './text';

/** A setting or a folder that keeps the service from starting. The message says all that there is to say. */
export class StartupError extends Error {}

type KeyName = 'admin-token' | 'sealing-key' | 'signing-key';

/** What a node keeps on its own disk. */
export class DataFolder {
  readonly path: string;

  constructor(path = '.metaledger') {
    this.path = resolve(path);
  }

  get logUrl(): string {
    return `sqlite:${join(this.path, 'log.db')}`;
  }

  get datasourceRoot(): string {
    return join(this.path, 'datasources');
  }

  keyFile(name: KeyName): string {
    return join(this.path, name);
  }

  readKey(name: KeyName): string | undefined {
    try {
      const bytes = readFileSync(this.keyFile(name));
      // A sealing key may be any bytes, and must always give the same key.
      return (name === 'sealing-key' ? bytes.toString() : decodeText(bytes)).trim();
    } catch (error) {
      if (error instanceof NotText) throw new StartupError(`Cannot read ${this.keyFile(name)}. ${error.message}`);
      const { code = 'error' } = error as NodeJS.ErrnoException;
      if (code === 'ENOENT' || code === 'ENOTDIR') return undefined;
      throw new StartupError(`Cannot read ${this.keyFile(name)} (${code}).`);
    }
  }

  /** Once another admin token is given, the generated one must not come back on a boot without it. */
  retireAdminToken(given: string): void {
    if ((this.readKey('admin-token') ?? given) === given) return;
    try {
      rmSync(this.keyFile('admin-token'), { force: true });
    } catch (error) {
      const { code = 'error' } = error as NodeJS.ErrnoException;
      throw new StartupError(`Cannot remove the replaced admin token, ${this.keyFile('admin-token')} (${code}).`);
    }
  }

  /** Linking a finished file into place lets only one of several processes win, and none read half a key. */
  createKey(name: KeyName): string {
    const draft = `${this.keyFile(name)}.${randomBytes(6).toString('hex')}`;
    try {
      mkdirSync(this.path, { recursive: true, mode: 0o700 });
      writeFileSync(draft, `${randomBytes(32).toString('base64url')}\n`, { mode: 0o600, flush: true });
      try {
        linkSync(draft, this.keyFile(name));
      } finally {
        rmSync(draft);
      }
    } catch (error) {
      const { code = 'error', syscall } = error as NodeJS.ErrnoException;
      if (code !== 'EEXIST' || syscall !== 'link')
        throw new StartupError(`Cannot write to the data folder ${this.path} (${code}).`);
    }
    return this.readKey(name) ?? '';
  }
}
