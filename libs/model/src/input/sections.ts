import { isObject, type JsonObject, nameAt, own, quote, valueAt, without, words } from '@metaledger/json';
import { Refusal } from '../findings/refusal';
import { LIMITS } from '../limits';
import type { MetadataType } from '../schema/metadata-type';
import type { TypeRegistry } from '../types/registry';
import type { Identities } from './identities';
import type { Manifest } from './manifest';

/** The sections of a compiled ObjectStack app that set up its runtime. */
const NOT_KEPT = words(
  'i18n functions requires runtimeModule datasourceMapping api server plugins devPlugins tiers onEnable themes',
);

const ALIASES: Record<string, string> = { data: 'seed', viewItems: 'view' };

/** One item of a bundle as it was written, and where: `objects.3`. */
export interface BundleEntry {
  type: MetadataType;
  path: string;
  input: unknown;
  /** Its own name, or the one that it is given. */
  name?: string;
  identities?: Identities;
}

interface Section {
  key: string;
  type: MetadataType;
  list: unknown[];
}

/** Sorts the top-level keys of a bundle. It refuses all the unknown ones at once. */
export function sectionsOf(types: TypeRegistry, lists: JsonObject): { sections: Section[]; ignored: string[] } {
  const [sections, ignored, faults] = [[] as Section[], [] as string[], [] as string[]];
  for (const [key, list] of Object.entries(without(lists, ['$schema']))) {
    const type = types.find(key) ?? types.find(own(ALIASES, key) ?? '');
    if (type && Array.isArray(list)) sections.push({ key, type, list });
    else if (NOT_KEPT.includes(key)) ignored.push(key);
    else if (faults.length < LIMITS.suggestions)
      faults.push(type ? `${quote(key)} must be a list of items.` : types.describeUnknown(key, NOT_KEPT));
  }
  if (faults.length > 0) throw new Refusal('INVALID_REQUEST', faults.join(' '));
  return { sections, ignored };
}

/** The name that an item without one is given. */
export function impliedName(type: MetadataType, body: unknown, packageId?: string): string | undefined {
  if (!isObject(body)) return undefined;
  const name = body.name ?? type.impliedName?.(body, packageId?.replace(/\W/g, '_'));
  return typeof name === 'string' ? name : undefined;
}

/** Gives each entry its name. Unnamed ones that would share a name are numbered, in the order in which they stand. */
export function withNames(entries: readonly BundleEntry[], manifest: Manifest | undefined): BundleEntry[] {
  const keyOf = ({ type, input }: BundleEntry, name = ''): string =>
    `${type.name}/${name}/${nameAt(input, '_organizationId') ?? ''}`;
  const taken = new Set(entries.map((entry) => keyOf(entry, nameAt(entry.input, 'name'))));
  const copies = new Map<string, number>();
  return entries.map((entry) => {
    const wanted = impliedName(entry.type, entry.input, manifest?.id);
    if (wanted === undefined || valueAt(entry.input, 'name') !== undefined) return { ...entry, name: wanted };
    let [name, copy] = [wanted, copies.get(keyOf(entry, wanted)) ?? 1];
    while (taken.has(keyOf(entry, name))) name = `${wanted}_${++copy}`;
    copies.set(keyOf(entry, wanted), copy);
    taken.add(keyOf(entry, name));
    return { ...entry, name };
  });
}
