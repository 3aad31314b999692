import { isObject, type JsonObject, nameAt, quote, sameJson } from '@metaledger/json';
import type { Definition, Origin } from '../definitions/definition';
import type { RawFinding } from '../findings/finding';
import { present } from '../findings/present';
import { Refusal } from '../findings/refusal';
import { describeItem, itemKey, itemRef, type ItemRef } from '../item-ref';
import { LIMITS } from '../limits';
import type { TypeRegistry } from '../types/registry';
import { type Identities, readIdentities } from './identities';
import { readItem } from './item';
import { type Manifest, readManifest } from './manifest';
import { assertOrganizationId } from './names';
import { type BundleEntry, sectionsOf, withNames } from './sections';

export interface BundleItem {
  ref: ItemRef;
  definition: Definition;
  packageId?: string;
  pinned?: boolean;
  /** Set if it comes from an export, even if that has nothing to say of it. */
  identities?: Identities;
}

export interface Bundle {
  /** The package that takes the items which name none. */
  manifest?: Manifest;
  /** Every package that the bundle installs, that one included. */
  packages: Manifest[];
  items: BundleItem[];
  /** The sections that it has and we do not keep. */
  ignored?: string[];
}

const invalid = (message: string): Refusal => new Refusal('INVALID_REQUEST', message);

export function openBundle(
  types: TypeRegistry,
  input: unknown,
  mostItems: number = LIMITS.bundleItems,
): Omit<Bundle, 'items'> & { entries: BundleEntry[] } {
  if (!isObject(input)) throw invalid('A bundle must be a JSON object with plural keys, such as {"objects": []}.');
  const { manifest: given, packages: listed = [], identities: stated, ...lists } = input;
  if (!Array.isArray(listed)) throw invalid('"packages" must be a list of manifests.');
  const manifest = given === undefined ? undefined : readManifest(given);
  const { sections, ignored } = sectionsOf(types, lists);
  const identities = stated === undefined ? undefined : readIdentities(stated);
  const entries = sections.flatMap(({ key, type, list }) =>
    list.map((item, at) => ({ type, path: `${key}.${at}`, input: item })),
  );
  if (entries.length > mostItems) {
    throw new Refusal('PAYLOAD_TOO_LARGE', `The bundle has ${entries.length} items, more than the limit of 50,000.`);
  }
  return {
    manifest,
    packages: distinctManifests([...(manifest ? [manifest] : []), ...listed.map(readManifest)]),
    entries: withNames(entries, manifest).map((entry) =>
      identities ? { ...entry, identities: identitiesIn(identities, entry) } : entry,
    ),
    ignored,
  };
}

export function distinctManifests(manifests: readonly Manifest[]): Manifest[] {
  const byId = new Map<string, Manifest>();
  for (const manifest of manifests) {
    if (!sameJson(byId.get(manifest.id) ?? manifest, manifest))
      throw invalid(`Package ${quote(manifest.id)} has two different manifests.`);
    byId.set(manifest.id, manifest);
  }
  return [...byId.values()];
}

export function annotation(body: unknown, key: '_packageId' | '_organizationId'): string | undefined {
  const value = (body as JsonObject | null)?.[key] ?? undefined;
  if (value !== undefined && typeof value !== 'string') throw invalid(`"${key}" must be a string.`);
  return value;
}

/** `"_organizationId": null` keeps an item in the environment, whichever organization the bundle is applied in. */
export const isPinned = (body: unknown): boolean => isObject(body) && body._organizationId === null;

/** Reads a bundle's entries one at a time, so that the caller can pause, and reports all the bad ones together. */
export class BundleReader {
  private readonly items = new Map<string, BundleItem>();
  private readonly failures: { refusal: Refusal; finding: RawFinding }[] = [];

  constructor(
    private readonly organizationId: string | undefined,
    private readonly origin: Origin = 'runtime',
  ) {}

  add(entry: BundleEntry): void {
    const { name } = entry;
    try {
      if (name === undefined) throw invalid(`The item at ${entry.path} must be a JSON object with a name.`);
      const pinned = isPinned(entry.input);
      const organizationId = pinned ? undefined : (annotation(entry.input, '_organizationId') ?? this.organizationId);
      if (organizationId !== undefined) assertOrganizationId(organizationId);
      const ref = itemRef(entry.type.name, name, organizationId);
      if (this.items.has(itemKey(ref))) throw invalid(`The bundle names ${describeItem(ref)} twice.`);
      const definition = readItem(entry.type, name, entry.input, this.origin);
      definition.analyse();
      this.items.set(itemKey(ref), {
        ref,
        definition,
        pinned,
        identities: entry.identities,
        packageId: annotation(entry.input, '_packageId'),
      });
    } catch (refusal) {
      if (!(refusal instanceof Refusal)) throw refusal;
      const item = itemRef(entry.type.name, name?.slice(0, LIMITS.nameLength) ?? '');
      const [message, hint] = [refusal.message, `It stands at ${entry.path}.`];
      this.failures.push({ refusal, finding: { rule: 'item-unreadable', item, path: '', message, hint } });
    }
  }

  finish(): BundleItem[] {
    const [first] = this.failures;
    if (!first) return [...this.items.values()];
    throw new Refusal(first.refusal.code, first.refusal.message, present(this.failures.map(({ finding }) => finding)));
  }
}

export const identitiesIn = (
  all: ReadonlyMap<string, Identities>,
  { type, name = '', input }: Omit<BundleEntry, 'path'>,
): Identities => all.get(itemKey(itemRef(type.name, name, nameAt(input, '_organizationId')))) ?? {};
