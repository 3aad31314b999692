import type { JsonObject } from '@metaledger/json';
import {
  type Definition,
  type Flaw,
  isUnmistakable,
  type ItemRef,
  type RawFinding,
  secretSuspected,
} from '@metaledger/model';
import type { Trial } from '../edits/trial';
import type { Catalog } from '../state/catalog';

/** The log is permanent, so an unmistakable credential enters it only with `force`. One that it has already blocks nothing. */

export function newCredentials(catalog: Catalog, item: ItemRef, definition: Definition | undefined): RawFinding[] {
  if (!definition?.flaws.some(isUnmistakable)) return [];
  const slot = catalog.slot(item);
  const earlier = [slot?.active, slot?.draft?.definition, catalog.served(item)?.definition];
  return added(
    item,
    definition.flaws,
    earlier.flatMap((one) => one?.flaws ?? []),
  );
}

export const credentialsIn = (item: ItemRef, body: JsonObject, earlier: JsonObject = {}): RawFinding[] =>
  added(item, secretSuspected(body), secretSuspected(earlier));

/** Those of a command and of its message, as errors. */
export function unforcedCredentials({ proposal, requester: { force, message } }: Trial): RawFinding[] {
  if (force) return [];
  const inMessage = message === undefined ? [] : credentialsIn({ type: 'commit', name: 'message' }, { message });
  const hint = 'The log would keep it for good, so keep it elsewhere. Send force=true if it is only an example.';
  return [...(proposal.findings ?? []).filter(isUnmistakable), ...inMessage].map((finding) => ({
    ...finding,
    severity: 'error',
    hint,
  }));
}

function added(item: ItemRef, flaws: readonly Flaw[], earlier: readonly Flaw[]): RawFinding[] {
  const known = new Set(earlier.map(({ target }) => target));
  return flaws.filter((flaw) => isUnmistakable(flaw) && !known.has(flaw.target)).map((flaw) => ({ ...flaw, item }));
}
