import { addTo } from '@metaledger/json';
import { describeItem, type ItemRef, Refusal, refusalFor } from '@metaledger/model';
import { demand, type Requester } from '../access/caller';
import type { Gives, Proposal } from '../edits/proposal';
import { bodiesInUse } from '../erasure/bodies-in-use';
import type { BodyCopy } from '../erasure/body-copy';
import type { Catalog } from '../state/catalog';
import type { BodiesErased, ErasedBody } from './erasure-events';

export interface Erase {
  kind: 'erase';
  ref: ItemRef;
  /** By default, all that are out of use. */
  versions?: readonly number[];
  /** Whatever the log holds under the names that the item has had. */
  copies: readonly BodyCopy[];
  /** The hashes of the code that other nodes may be running. */
  deployed: ReadonlySet<string>;
}

/** A version that an erasure leaves, since its body is in use. */
export interface Kept {
  /** Absent for a body in a change request or in code. */
  version?: number;
  reason: string;
}

/** What an erasure takes, and what it leaves. */
export interface EraseResult {
  versions: readonly number[];
  copies: readonly BodyCopy[];
  kept: readonly Kept[];
}

type Stored = BodyCopy & { hash: string };

const isStored = (copy: BodyCopy): copy is Stored => copy.hash !== undefined && !copy.isErased;

const ascending = (numbers: Iterable<number>): number[] => [...new Set(numbers)].sort((left, right) => left - right);

export function proposeErase(
  catalog: Catalog,
  command: Erase,
  { caller }: Requester,
): Proposal<BodiesErased> & Gives<EraseResult> {
  demand(caller, 'erase');
  assertKnown(command);
  const { ref, versions, copies, deployed } = command;
  const stored = copies.filter(isStored);
  const asked = askedOf(stored, versions);
  const inUse = bodiesInUse(catalog, stored, deployed);
  const kept = keptOf(asked, inUse);
  const refused = versions ? kept.filter(({ version }) => version !== undefined) : [];
  if (refused.length > 0) {
    const hint = 'A body can be erased once nothing uses it.';
    const findings = refused.map(({ reason: message }) => ({
      rule: 'body-in-use',
      item: ref,
      path: '',
      message,
      hint,
    }));
    throw refusalFor('ITEM_IN_USE', findings);
  }

  const hashes = new Set(asked.map(({ hash }) => hash).filter((hash) => !inUse.has(hash)));
  const erased = stored.filter(({ hash }) => hashes.has(hash));
  const gone = ascending(erased.flatMap(({ isOwn, version }) => (isOwn ? (version ?? []) : [])));
  const event: BodiesErased = { event: 'BodiesErased', ...ref, versions: gone, bodies: bodiesOf(erased) };
  return { facts: erased.length > 0 ? [{ event }] : [], result: { versions: gone, copies: erased, kept } };
}

function assertKnown({ ref, versions = [], copies }: Erase): void {
  const own = copies.filter(({ isOwn }) => isOwn);
  if (own.length === 0) {
    const hint = "An organization's item is erased in that organization, and a container's entry with its container.";
    throw new Refusal('RESOURCE_NOT_FOUND', `The log holds nothing of the ${describeItem(ref)}. ${hint}`);
  }
  const known = new Set(own.map(({ version }) => version));
  const unknown = versions.find((version) => !known.has(version));
  if (unknown !== undefined)
    throw new Refusal('VERSION_NOT_FOUND', `The ${describeItem(ref)} has no version ${unknown}.`);
}

/** A body that only a change request has had is no version, so it goes with any. */
function askedOf(stored: readonly Stored[], versions: readonly number[] | undefined): Stored[] {
  const own = stored.filter(({ isOwn }) => isOwn);
  if (!versions) return own;
  const named = new Set<number | undefined>(versions);
  const outsideChanges = new Set(stored.filter(({ change }) => !change).map(({ hash }) => hash));
  return own.filter(({ version, hash }) => named.has(version) || !outsideChanges.has(hash));
}

function keptOf(asked: readonly Stored[], inUse: ReadonlyMap<string, string>): Kept[] {
  const ofVersions = new Set(asked.flatMap(({ hash, version }) => (version === undefined ? [] : hash)));
  const kept = asked.flatMap(({ hash, version }): Kept | [] => {
    const use = inUse.get(hash);
    if (use === undefined || (version === undefined && ofVersions.has(hash))) return [];
    return { version, reason: `${version === undefined ? 'A body of it' : `Version ${version}`} ${use}.` };
  });
  return [...new Map(kept.map((one) => [one.reason, one])).values()];
}

function bodiesOf(copies: readonly Stored[]): ErasedBody[] {
  const byHash = new Map<string, Stored[]>();
  for (const copy of copies) addTo(byHash, copy.hash, copy);
  return [...byHash].map(([hash, equal]) => ({
    hash,
    seqs: ascending(equal.map(({ seq }) => seq)),
    extend: equal.find(({ extend }) => extend !== undefined)?.extend,
  }));
}
