import { readdirSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, extname, join, resolve } from 'node:path';
import type { MetadataType, TypeRegistry } from '@metaledger/model';
import { DATA_EXTENSIONS, EXTENSIONS } from './formats/read-document';

/** What editors, operating systems and tools leave in a folder. */
const LITTER = /^[.#~]|~$|^(node_modules|__MACOSX|\$RECYCLE\.BIN)$/;
const NOT_A_DEFINITION =
  /\.(d|test|spec)\.[mc]?[jt]s$|^index\.[mc]?[jt]s$|^(package(-lock)?|[jt]sconfig(\.(app|base|build|lib|node|spec))?)\.json$|\.schema\.json$/i;

export const isLitter = (name: string): boolean => LITTER.test(name);

export const mayBeDefinition = (name: string): boolean =>
  EXTENSIONS.includes(extname(name).toLowerCase()) && !NOT_A_DEFINITION.test(name);

/** The files under a folder that could be definitions, in a fixed order. Links are followed, each folder once. */
export function filesUnder(folder: string, visited = new Set<string>()): string[] {
  const real = realpathSync(folder);
  if (visited.has(real)) return [];
  visited.add(real);
  return readdirSync(folder)
    .sort()
    .filter((name) => !isLitter(name))
    .flatMap((name) => {
      const path = join(folder, name);
      if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) return filesUnder(path, visited);
      return mayBeDefinition(name) ? [path] : [];
    });
}

export const isDataFile = (file: string): boolean => DATA_EXTENSIONS.includes(extname(file).toLowerCase());

export const stemOf = (file: string): string => basename(file, extname(file));

export const isManifestFile = (file: string): boolean => stemOf(file).toLowerCase() === 'manifest';

export const folderNameOf = (file: string): string => basename(dirname(resolve(file)));

export interface Reading {
  type: MetadataType;
  name: string;
}

/** What a path says of its item: by `<name>.<type>.EXT`, by `<type>/<name>.EXT`, or both ways. */
export function readingsOf(types: TypeRegistry, file: string): Reading[] {
  const find = (spelling: string): MetadataType | undefined =>
    types.find(spelling) ?? types.find(spelling.toLowerCase().replaceAll('-', '_'));
  const stem = stemOf(file).toLowerCase();
  const dot = stem.lastIndexOf('.');
  const [bySuffix, byFolder] = [dot > 0 ? find(stemOf(file).slice(dot + 1)) : undefined, find(folderNameOf(file))];
  return [
    ...(bySuffix ? [{ type: bySuffix, name: stem.slice(0, dot) }] : []),
    ...(byFolder ? [{ type: byFolder, name: stem }] : []),
  ];
}
