import type { ItemRef } from '@metaledger/model';
import type { Catalog } from '../state/catalog';
import type { Fact } from '../state/event-kind';
import type { ChangeEvent, ChangeId } from './change-events';
import type { ChangeEdit, Holding, Resolution } from './change-request-state';
import { isSameHolding } from './holdings';
import { noteOf } from './notes';

/** The events that keep an edit in a change request, in place of the one that it had. */
export function factsOfEdit(
  id: ChangeId,
  edit: Omit<ChangeEdit, 'resolutions' | 'seq'>,
  earlier: ChangeEdit | undefined,
): Fact<ChangeEvent>[] {
  const { ref, base, own, command = 'save', identities, copiedFrom } = edit;
  const about = { ...id, ...ref };
  const started: Fact<ChangeEvent> = {
    event: { event: 'ChangeEditStarted', ...about, ...keysFor(base) },
    definition: base.definition,
  };
  return [
    ...(isSameHolding(base, earlier?.base ?? {}) ? [] : [started]),
    {
      event: { event: 'ChangeEdited', ...about, ...keysFor(own), command, identities, copiedFrom },
      definition: own.definition,
    },
  ];
}

const keysFor = ({ definition, packageId }: Holding): { hash?: string; packageId?: string } => ({
  ...(definition && { hash: definition.hash }),
  packageId,
});

export function factOfResolution(
  catalog: Catalog,
  id: ChangeId,
  ref: ItemRef,
  { path, take, live, isOrder }: Resolution,
): Fact<ChangeEvent> {
  const definition = noteOf(catalog, { path, take, live, isOrder });
  return { event: { event: 'ChangeResolved', ...id, ...ref, hash: definition.hash }, definition };
}

export const asExported = (fact: Fact<ChangeEvent>): Fact<ChangeEvent> =>
  fact.event.event === 'ChangeEdited' || fact.event.event === 'ChangeRenamed'
    ? { ...fact, event: { ...fact.event, exported: true } }
    : fact;
