import { readFileSync, statSync } from 'node:fs';
import { extname } from 'node:path';
import { LIMITS } from '@metaledger/model';
import { decodeText } from '@metaledger/platform/files/text';
import { Unreadable } from '../errors';
import type { Document } from './document';

export const DATA_EXTENSIONS = ['.json', '.jsonc', '.yaml', '.yml'];
export const EXTENSIONS = [...DATA_EXTENSIONS, '.ts', '.js', '.mjs'];

/** Each parser is loaded on first need. */
export async function readDocument(file: string): Promise<Document> {
  if (statSync(file).size > LIMITS.bundleBytes) throw new Unreadable('It is larger than the limit of 64 MiB.');
  const text = decodeText(readFileSync(file)).replace(/\r\n?/g, '\n');
  try {
    return { ...(await parse(text, file)), text };
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    const [, cause = ''] = PASTED.find(([sign]) => sign.test(text)) ?? [];
    throw new Unreadable(error.message + cause, error.line);
  }
}

/** What a text picks up from a chat or a word processor, and no parser names. */
const PASTED: [RegExp, string][] = [
  [/^\s*```/, ' It starts with a Markdown fence.'],
  [/:\u00a0|^ *\u00a0/m, ' It holds no-break spaces where plain ones belong.'],
  [/[“”]\s*:/, ' It holds curly quotes where straight ones belong.'],
];

async function parse(text: string, file: string): Promise<Document> {
  const extension = extname(file).toLowerCase();
  if (extension.startsWith('.json')) return (await import('./json.js')).parseJson(text);
  if (extension === '.yaml' || extension === '.yml') return (await import('./yaml.js')).parseYaml(text);
  if (EXTENSIONS.includes(extension)) return (await import('./module.js')).loadModule(text, file);
  throw new Unreadable(`A definition file ends in one of ${EXTENSIONS.join(', ')}.`);
}
