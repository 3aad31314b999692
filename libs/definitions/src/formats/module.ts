import { extname, resolve } from 'node:path';
import { createJiti } from 'jiti';
import { z } from 'zod';
import type { JsonObject } from '@metaledger/json';
import * as helpers from '../define';
import { Unreadable } from '../errors';
import { asJson } from './as-json';
import { type Document, lineAt } from './document';

// The helpers resolve wherever the file is, even with no package installed beside it.
const jiti = createJiti(__filename, {
  fsCache: false,
  moduleCache: false,
  interopDefault: false,
  virtualModules: { metaledger: helpers, 'metaledger/define': helpers },
});

/** Runs a TypeScript or JavaScript file, and gives what it exports. */
export async function runModule(text: string, file: string): Promise<JsonObject> {
  const filename = resolve(file);
  try {
    return (await jiti.evalModule(text, {
      filename,
      ext: extname(file).toLowerCase(),
      async: true,
      forceTranspile: true,
    })) as JsonObject;
  } catch (error) {
    const { message = '', stack = '' } = (error ?? {}) as Partial<Error>;
    const line = /^:(\d+)/.exec(`${message} ${stack}`.split(filename)[1] ?? '')?.[1];
    throw new Unreadable(`It cannot be loaded: ${causeOf(error)}`, Number(line ?? 1));
  }
}

/** All of an error on one line, with what caused it. */
function causeOf(error: unknown, depth = 0): string {
  if (typeof error !== 'object' || error === null) return String(error);
  const { message = 'it threw', cause, issues } = error as Partial<Error & z.ZodError>;
  const text = Array.isArray(issues) ? z.prettifyError({ issues }) : message.replace(/\nRequire stack:.*/s, '');
  const deeper = cause === undefined || depth >= 5 ? '' : ` Its cause: ${causeOf(cause, depth + 1)}`;
  return text.replace(/\s+/g, ' ').trim() + deeper;
}

/** Takes a file's default export, or else its only one. */
export async function loadModule(text: string, file: string): Promise<Document> {
  const exported = await runModule(text, file);
  const names = Object.keys(exported).filter((name) => name !== '__esModule');
  const only = names.length === 1 ? exported[names[0] ?? ''] : undefined;
  const value = exported.default ?? (exported.__esModule ? only : exported);
  if (value === undefined)
    throw new Unreadable(
      `It has no default export${names.length > 1 ? `, and several named ones: ${names.join(', ')}` : ''}.`,
    );
  const lineOf = (path: readonly string[]): number => lineAt(text, offsetOf(text, path));
  return { value: asJson(value, (path) => lineOf(path.split('.'))), lineOf };
}

/** A program has no fixed structure, so this looks for each key of the path in turn, as a reader would. */
function offsetOf(text: string, path: readonly string[]): number {
  return path.reduce((offset, key) => {
    const found = /^[a-z_]\w*$/i.test(key) ? text.slice(offset).search(new RegExp(`\\b${key}['"]?\\s*:`)) : -1;
    return offset + Math.max(0, found);
  }, 0);
}
