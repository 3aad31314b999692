import { quote } from '@metaledger/json';
import type { ItemRef, RawFinding } from '@metaledger/model';
import type { Catalog } from '../state/catalog';
import type { SetAside, Slot } from '../state/slot';

/** Diagnostics list what an upgrade has set aside, until the organization has dealt with it. */
export const setAside = (_: Catalog, slot: Slot | undefined): RawFinding[] =>
  slot?.setAside?.flatMap((one) => findingsFor(slot.ref, one)) ?? [];

function findingsFor(item: ItemRef, { version, rule, target, parts = [''] }: SetAside): RawFinding[] {
  const cause = `${rule}${target === undefined ? '' : `: ${target}`}`;
  const hint = `Its values are kept, and version ${version} has it. Mend the draft and publish it, or discard the draft to do without.`;
  return parts.map((path) => ({
    rule: 'set-aside',
    severity: 'warning',
    item,
    path,
    message: `An upgrade has set aside ${path === '' ? `this ${item.type}` : quote(path)}, which it would have broken (${cause}).`,
    hint,
  }));
}
