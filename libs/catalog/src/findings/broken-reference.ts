import type { Range } from '@metaledger/expressions';
import { quote } from '@metaledger/json';
import type { Flaw, FlawDetail, ItemRef, Reference } from '@metaledger/model';
import { renamedInCodeHint } from '../identity/renamed-in-code';
import type { Viewpoint } from './viewpoint';

/** Every reference must resolve, and its target must offer what the holder needs. Each names its own rule. */
export function brokenReference(view: Viewpoint, holder: ItemRef, reference: Reference): Flaw | undefined {
  const { rule, path, severity, isGuess, refusesDraft, pathInTarget, ranges } = reference;
  const flaw = judge(view, holder, reference);
  if (!flaw) return undefined;
  const range = flaw.segment === undefined ? spanOf(ranges) : ranges?.[flaw.segment];
  return {
    rule,
    path,
    range,
    severity,
    isGuess,
    refusesDraft,
    pathInTarget,
    ...flaw,
    ...renamedInCodeHint(view.catalog, flaw),
  };
}

export const spanOf = (ranges: readonly Range[] = []): Range | undefined =>
  ranges[0] && { start: ranges[0].start, end: ranges.at(-1)?.end ?? 0 };

function judge(view: Viewpoint, holder: ItemRef, reference: Reference): FlawDetail | undefined {
  const { target, need } = reference;
  const definition = view.resolve(target.type, target.name);
  if (!need && !reference.check) return definition ? undefined : absence(view, holder, reference);
  const body = definition?.usable;
  if (!body) return undefined;
  return need ? definition.type.lacks?.(body, need, view.bodyOf) : reference.check?.(body, view.bodyOf);
}

function absence(
  { catalog, organizationId }: Viewpoint,
  holder: ItemRef,
  { target: { type, name }, hint }: Reference,
): (FlawDetail & Pick<Flaw, 'missing'>) | undefined {
  if (catalog.types.find(type)?.providedByHost?.(name)) return undefined;
  return {
    target: `${type}/${name}`,
    missing: { type, name },
    message: `The ${holder.type} ${quote(holder.name)} names the ${type} ${quote(name)}, which does not resolve.`,
    hint: hint ?? `Save or publish the ${type} first, or in the same command, or remove the reference.`,
    misspelling: { name, among: () => catalog.names(type, organizationId) },
  };
}
