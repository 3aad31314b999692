import { readFileSync } from 'node:fs';
import type { ServiceOptions } from '@metaledger/platform';
import { decodeText } from '@metaledger/platform/files/text';
import { DefinitionsError, Unreadable } from './errors';

type HostAdditions = Pick<ServiceOptions, 'types' | 'rules' | 'functions'>;

/** Runs a file that exports a host's `types`, `rules` and `functions`, by those names or in its default export. */
export async function loadHostFile(file: string): Promise<HostAdditions> {
  try {
    const exported = await (await import('./formats/module.js')).runModule(decodeText(readFileSync(file)), file);
    const { types, rules, functions } = { ...(exported.default as object | undefined), ...exported } as HostAdditions;
    if (!(types ?? rules ?? functions)) throw new Unreadable('It exports no "types", "rules" or "functions".');
    if (![types ?? [], rules ?? []].every(Array.isArray))
      throw new Unreadable('Its "types" and "rules" must be lists.');
    return { types, rules, functions };
  } catch (error) {
    throw error instanceof Unreadable
      ? new DefinitionsError([{ file, line: error.line, message: error.message }])
      : error;
  }
}
