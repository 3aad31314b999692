import { existsSync, mkdirSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { addTo } from '@metaledger/json';
import { type BundleItem, BundleReader, listIdentities, openBundle, type TypeRegistry } from '@metaledger/model';
import { filesUnder, isLitter, isManifestFile, mayBeDefinition, readingsOf } from './discover';
import { IDENTITIES_FILE, isIdentitiesFile } from './identity-files';

/** Where each part of an exported bundle goes: a folder for each package, and one in it for each organization. */
export function filesOfBundle(types: TypeRegistry, bundle: unknown): Map<string, unknown> {
  const { packages, entries } = openBundle(types, bundle, Infinity);
  const reader = new BundleReader(undefined);
  for (const entry of entries) reader.add(entry);
  // The suffix keeps a package from being read as a folder of a type, or passed over as litter.
  const folderOf = (id: string): string => (types.find(id.replaceAll('-', '_')) || isLitter(id) ? `${id}.package` : id);
  const files = new Map<string, unknown>(
    packages.map((manifest) => [join(folderOf(manifest.id), 'manifest.json'), manifest]),
  );
  const installed = new Set(packages.map(({ id }) => id));
  const byFolder = new Map<string, BundleItem[]>();
  for (const item of reader.finish()) {
    const { ref, definition, packageId, pinned } = item;
    const hasFolder = packageId !== undefined && installed.has(packageId);
    const organization =
      ref.organizationId === undefined ? [] : ['organizations', encodeURIComponent(ref.organizationId)];
    // These names would be taken for something else by the reader.
    const stem = ref.name === 'manifest' || !mayBeDefinition(`${ref.name}.json`) ? `${ref.name}.${ref.type}` : ref.name;
    const body = {
      ...definition.body,
      _packageId: hasFolder ? undefined : packageId,
      _organizationId: pinned ? null : ref.organizationId,
    };
    const folder = hasFolder ? folderOf(packageId) : '';
    files.set(join(folder, ...organization, ref.type, `${stem}.json`), body);
    if (item.identities) addTo(byFolder, folder, item);
  }
  for (const [folder, items] of byFolder)
    files.set(join(folder, IDENTITIES_FILE), { identities: listIdentities(items) });
  return files;
}

/** The definition files in a folder that an export would not write. Applying the folder would bring them back. */
export function strayFiles(types: TypeRegistry, folder: string, files: ReadonlyMap<string, unknown>): string[] {
  const written = new Set([...files.keys()].map((file) => join(folder, file)));
  return (existsSync(folder) ? filesUnder(folder) : []).filter(
    (file) =>
      !written.has(file) &&
      (isManifestFile(file) || isIdentitiesFile(types, file) || readingsOf(types, file).length > 0),
  );
}

/** What lies behind a link to a folder belongs to somebody else. */
export const isBehindLink = (folder: string, file: string): boolean =>
  realpathSync(dirname(file)) !== join(realpathSync(folder), relative(folder, dirname(file)));

export function writeFiles(folder: string, files: ReadonlyMap<string, unknown>, remove: readonly string[] = []): void {
  mkdirSync(folder, { recursive: true });
  for (const [file, content] of files) {
    mkdirSync(dirname(join(folder, file)), { recursive: true });
    writeFileSync(join(folder, file), `${JSON.stringify(content, null, 2)}\n`);
  }
  for (const file of remove) rmSync(file);
}
