import { type PartKind, partsIn } from '@metaledger/model';
import { deployedAt } from '../identity/deployments';
import { identityOfItem, identityOfPart, livePartsOf, partNames, wholeOf } from '../identity/identities';
import { evolveIdentities, type IdentitiesAssigned, identitiesAssigned } from '../identity/identity-events';
import { exactly } from '../identity/match';
import { type Arrival, type Matched, matchItems, mayDeclareRenames } from '../identity/match-items';
import { lastStepOf, Names } from '../identity/names';
import { itemRename, type Rename } from '../identity/renames';
import type { Catalog } from '../state/catalog';
import { forkOf } from '../state/catalog-state';
import type { Code, CodeItem } from '../state/code';
import { UNSTAMPED } from '../state/event-kind';
import { extendedBy } from '../state/extensions';
import { withoutRenameKeys } from './declared';

/** Whether a deployment of this code may have to do with identities at all. */
export const mayRename = (catalog: Catalog, { items }: Code): boolean =>
  lastStepOf(catalog) !== undefined ||
  items.some(({ definition, identities = {} }) => mayDeclareRenames(definition) || Object.keys(identities).length > 0);

/** What a deployment does to names, given the code that was deployed before it. Code that was deployed once means what it meant then. */
export function deploying(
  catalog: Catalog,
  last: Code,
  code: Code,
): { events: IdentitiesAssigned[]; renames: Rename[] } {
  const [before, after] = [forkOf(catalog, last), forkOf(catalog, code)];
  const isKnown = deployedAt(catalog, code.fingerprint) !== undefined;
  const arrivals = code.items.map((item) => (isKnown ? asDeployedBefore(after, item) : item));
  const matched = matchItems(before, arrivals, 'code').filter(
    ({ names, name, identity }) => names.at(name) !== identity,
  );

  const events = matched.map(({ ref, names, name, identity, found }) => ({
    ...identitiesAssigned(names.space, (extendedBy(ref, code.item(ref)?.definition) ?? ref).name, [[name, identity]]),
    ...(found && { from: found.name, to: name }),
    ...(isKnown && { redeployed: true as const }),
  }));
  for (const event of events) evolveIdentities(after, { event }, UNSTAMPED);
  const renames = matched.flatMap(({ ref, names, name, found }): Rename[] => {
    const { part } = names.space;
    if (!found || found.name === name) return [];
    return [
      part
        ? { ...(extendedBy(ref, code.item(ref)?.definition) ?? ref), part, from: found.name, to: name }
        : itemRename(found.holder, name),
    ];
  });
  return { events: [...events, ...matched.flatMap((one) => uncovered(after, one))], renames };
}

function asDeployedBefore(catalog: Catalog, { ref, definition }: CodeItem): Arrival {
  const whole = extendedBy(ref, definition) ?? ref;
  const parts = (definition.type.parts ?? []).map((part): [PartKind, Record<string, string>] => {
    const names = partNames(catalog, wholeOf(catalog, ref, definition), part);
    const own = [...partsIn(definition.body, part).keys()];
    return [part, Object.fromEntries(own.map((name) => [name, exactly(identityOfPart(catalog, whole, names, name))]))];
  });
  const identities = { identity: exactly(identityOfItem(catalog, ref)), ...Object.fromEntries(parts) };
  return { ref, definition: withoutRenameKeys(definition), identities };
}

/** Something stored that code had hidden is served again once code gives its name up, as the thing that it was. */
function uncovered(after: Catalog, { ref, names: { space }, found }: Matched): IdentitiesAssigned[] {
  const names = new Names(after, space);
  if (!found || names.at(found.name) !== undefined) return [];
  const { part, of = '', ...scope } = space;
  const isStored = part
    ? livePartsOf(after, { ...scope, of }, part).has(found.name)
    : after.slot(found.holder)?.active !== undefined;
  const hidden = [...names.stepsOf(found.name)].find(
    ({ identity }) => identity !== undefined && names.lastNameOf(identity) === found.name,
  );
  return isStored
    ? [identitiesAssigned(space, ref.name, [[found.name, hidden?.identity ?? names.fresh(found.name)]])]
    : [];
}
