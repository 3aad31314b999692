import { existsSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { valueAt } from '@metaledger/json';
import { type Identities, readIdentities, type TypeRegistry } from '@metaledger/model';
import { readingsOf } from './discover';
import { readDocument } from './formats/read-document';

/** An export writes it beside each manifest, and at the top for the items of no package. It is about all that lies below it. */
export const IDENTITIES_FILE = 'identities.json';

export const isIdentitiesFile = (types: TypeRegistry, file: string): boolean =>
  basename(file) === IDENTITIES_FILE && readingsOf(types, file).length === 0;

/** Finds, for a definition file, what the export that it comes from says of its item. */
export class IdentityFiles {
  private readonly byFolder = new Map<string, ReadonlyMap<string, Identities>>();

  constructor(private readonly types: TypeRegistry) {}

  async add(file: string): Promise<void> {
    const { value } = await readDocument(file);
    this.byFolder.set(dirname(resolve(file)), readIdentities(valueAt(value, 'identities')));
  }

  /** A part of an export, such as one type's folder, has its file above it. */
  above(folder: string): string[] {
    const parent = dirname(resolve(folder));
    const top = basename(dirname(parent)) === 'organizations' ? dirname(dirname(parent)) : parent;
    const file = join(top, IDENTITIES_FILE);
    return this.types.find(basename(resolve(folder))) && existsSync(file) ? [file] : [];
  }

  of(file: string): ReadonlyMap<string, Identities> | undefined {
    for (let folder = dirname(resolve(file)); this.byFolder.size > 0; folder = dirname(folder)) {
      const found = this.byFolder.get(folder);
      if (found || dirname(folder) === folder) return found;
    }
    return undefined;
  }
}
