import type { Flaw, FlawDetail } from '../finding';
import type { Viewpoint } from '../gate/viewpoint';
import { type ItemRef, quote } from '../item-ref';
import type { Probe, Reference } from '../schema/metadata-type';

/** Every reference must resolve, and its target must offer what the holder needs. Each names its own rule. */
export function brokenReference(view: Viewpoint, holder: ItemRef, reference: Reference): Flaw | undefined {
  const { target, need, rule, path, severity, refusesDraft, pathInTarget } = reference;
  const probe: Probe = (type, name, wanted) => {
    const definition = view.resolve(type, name);
    return definition?.wellFormed ? definition.type.lacks?.(definition.body, wanted, probe) : undefined;
  };
  const check = (): FlawDetail | undefined => {
    const definition = view.resolve(target.type, target.name);
    if (!reference.check) return definition ? undefined : absence(view, holder, reference);
    return definition?.wellFormed ? reference.check(definition.body) : undefined;
  };
  const flaw = need ? probe(target.type, target.name, need) : check();
  return flaw && { rule, path, severity, refusesDraft, pathInTarget, ...flaw };
}

function absence(
  view: Viewpoint,
  holder: ItemRef,
  { target: { type, name }, hint }: Reference,
): Omit<Flaw, 'rule' | 'path'> | undefined {
  const { catalog, organizationId } = view;
  if (catalog.types.find(type)?.providedByHost?.(name)) return undefined;
  return {
    target: `${type}/${name}`,
    missing: { type, name },
    message: `The ${holder.type} ${quote(holder.name)} names the ${type} ${quote(name)}, which does not resolve.`,
    hint: hint ?? `Save or publish the ${type} first, or in the same command, or remove the reference.`,
    misspelling: { name, among: () => catalog.names(type, organizationId) },
  };
}
