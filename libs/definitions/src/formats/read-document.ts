import { readFileSync, statSync } from 'node:fs';
import { extname } from 'node:path';
import { LIMITS } from '@metaledger/catalog';
import { Unreadable } from '../problem';
import type { Document } from './document';
import { decodeText } from './text';

export const DATA_EXTENSIONS = ['.json', '.jsonc', '.yaml', '.yml'];
export const EXTENSIONS = [...DATA_EXTENSIONS, '.ts', '.js', '.mjs'];

/** Each parser is loaded on first need. */
export async function readDocument(file: string): Promise<Document> {
  if (statSync(file).size > LIMITS.bundleBytes) throw new Unreadable('It is larger than the limit of 64 MiB.');
  const text = decodeText(readFileSync(file)).replace(/\r\n?/g, '\n');
  const extension = extname(file).toLowerCase();
  if (extension.startsWith('.json')) return (await import('./json.js')).parseJson(text);
  if (extension === '.yaml' || extension === '.yml') return (await import('./yaml.js')).parseYaml(text);
  if (EXTENSIONS.includes(extension)) return (await import('./module.js')).loadModule(text, file);
  throw new Unreadable(`A definition file ends in one of ${EXTENSIONS.join(', ')}.`);
}
