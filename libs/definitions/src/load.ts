import { statSync } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { editDistance, isObject, without } from '@metaledger/json';
import {
  EXTENSION,
  identitiesIn,
  impliedName,
  isItemName,
  type Origin,
  pluralOf,
  readManifest,
  type TypeRegistry,
} from '@metaledger/model';
import type { DefinitionSource } from '@metaledger/platform';
import { filesUnder, folderNameOf, isDataFile, isManifestFile, readingsOf, stemOf } from './discover';
import { Unreadable } from './errors';
import { asJson } from './formats/as-json';
import type { Document } from './formats/document';
import { readDocument } from './formats/read-document';
import { isIdentitiesFile } from './identity-files';
import { Sources } from './sources';

export interface LoadOptions {
  types: TypeRegistry;
  /** Code may hold credentials and name any file; what will be stored may not. */
  origin: Origin;
  onProgress?: (done: number, total: number) => void;
}

const MODULE_OPTIONS = "the host's module options";

export async function loadDefinitions(given: readonly DefinitionSource[], options: LoadOptions): Promise<Sources> {
  const sources = new Sources(options.types, options.origin);
  for (const source of given) {
    try {
      if (typeof source !== 'string')
        sources.addBundle({ value: asJson(source), lineOf: () => 1 }, MODULE_OPTIONS, MODULE_OPTIONS);
      else if (statSync(source).isDirectory()) await loadFolder(sources, source, options);
      else {
        await readIdentityFiles(sources, sources.identityFiles.above(dirname(source)));
        loadOneFile(sources, source, await readDocument(source));
      }
    } catch (error) {
      sources.note(typeof source === 'string' ? source : MODULE_OPTIONS, 1, error);
    }
  }
  return sources;
}

async function readIdentityFiles(sources: Sources, files: readonly string[]): Promise<void> {
  for (const file of files)
    await sources.identityFiles.add(file).catch((error: unknown) => sources.note(file, 1, error));
}

function loadOneFile(sources: Sources, file: string, document: Document): void {
  const { value } = document;
  const keys = isObject(value) && value.name === undefined ? Object.keys(value) : [];
  const looksLikeBundle =
    keys.length > 0 &&
    keys.every(
      (key) =>
        ['manifest', 'packages', 'identities', '$schema'].includes(key) ||
        (isObject(value) && Array.isArray(value[key]) && sources.types.find(key)),
    );
  if (looksLikeBundle || readingsOf(sources.types, file).length === 0)
    sources.addBundle(document, file, basename(file));
  else addFile(sources, document, file, basename(file), undefined);
}

async function loadFolder(sources: Sources, root: string, { types, onProgress }: LoadOptions): Promise<void> {
  const found = filesUnder(root);
  const files = found.filter((file) => !isIdentitiesFile(types, file));
  await readIdentityFiles(sources, [
    ...sources.identityFiles.above(root),
    ...found.filter((file) => isIdentitiesFile(types, file)),
  ]);
  // `page/manifest.json` is a page, unless the folder that was asked for happens to have a type's name.
  const isManifest = (file: string): boolean =>
    isManifestFile(file) &&
    isDataFile(file) &&
    (relative(root, dirname(file)) === '' || readingsOf(types, file).length === 0);
  const packageByFolder = new Map<string, string>();
  const packageOf = (folder: string): string | undefined =>
    packageByFolder.get(folder) ?? (dirname(folder) === folder ? undefined : packageOf(dirname(folder)));

  const ordered = [...files.filter(isManifest), ...files.filter((file) => !isManifest(file))];
  for (const [done, file] of ordered.entries()) {
    onProgress?.(done + 1, ordered.length);
    try {
      if (isManifest(file)) {
        const { value } = await readDocument(file);
        const manifest = readManifest(isObject(value) ? without(value, ['$schema']) : value);
        if (packageByFolder.has(dirname(file))) throw new Unreadable('Its folder has another manifest.');
        sources.addPackages([manifest], file);
        packageByFolder.set(dirname(file), manifest.id);
      } else if (readingsOf(types, file).length > 0) {
        addFile(
          sources,
          await readDocument(file),
          file,
          join(basename(resolve(root)), relative(root, file)),
          packageOf(dirname(file)),
        );
      } else passOver(sources, file);
    } catch (error) {
      sources.note(file, 1, error);
    }
  }
}

function addFile(
  sources: Sources,
  document: Document,
  file: string,
  definedIn: string,
  packageId: string | undefined,
): void {
  const { value: input } = document;
  const readings = readingsOf(sources.types, file);
  // `view/deal.page.json` is the view "deal.page" if its body says so, and else the page "deal".
  const reading = readings.find(({ name }) => isObject(input) && input.name === name) ?? readings[0];
  if (!reading) return;
  const { type } = reading;
  const ownName = type.name === EXTENSION && isObject(input) && (input.name !== undefined || !isItemName(reading.name));
  const name = ownName ? impliedName(type, input) : reading.name;
  const stated = sources.identityFiles.of(file);
  sources.addItem({
    type,
    name,
    input,
    identities: stated && identitiesIn(stated, { type, name, input }),
    packageId,
    file,
    definedIn,
    lineOf: (path) => document.lineOf(path.split('.')),
    text: document.text,
  });
}

/** A misspelt type must not make items vanish in silence: `apply --prune` would delete them. */
function passOver(sources: Sources, file: string): void {
  const spellings = sources.types.all.flatMap(({ name }) => [name, pluralOf(name)]).filter((name) => name.length >= 5);
  for (const word of [...stemOf(file).split('.').slice(1).slice(-1), folderNameOf(file)]) {
    const meant = spellings.find((spelling) => editDistance(word.toLowerCase(), spelling, 1) <= 1);
    if (meant) throw new Unreadable(`"${word}" is not a metadata type. Did you mean "${meant}"?`);
  }
  if (isDataFile(file)) sources.skipped.push(file);
}
