import { present } from '../finding';
import { describeItem, type ItemRef, quote } from '../item-ref';
import { LIMITS } from '../json/limits';
import { Refusal, type RefusalCode } from '../refusal';
import type { Catalog } from '../state/catalog';
import { codeClaimOn, containersYielding } from '../state/containers';
import { activePackageOf, draftPackageOf } from '../state/slot';
import { type Change, isLive } from './proposal';

/** A refusal that names its item in a finding, so that a batch can tell whom to blame. */
export function refuseItem(code: RefusalCode, rule: string, item: ItemRef, message: string, hint: string): Refusal {
  return new Refusal(code, `${message} ${hint}`, present([{ rule, item, path: '', message, hint }]));
}

/** Checks every change, and raises the first failure with the findings of all that failed in the same way. */
export function refuseAny(changes: readonly Change[], check: (change: Change) => Refusal | undefined): void {
  const refusals = changes.flatMap((change) => check(change) ?? []);
  const [first] = refusals;
  if (!first) return;
  const issues = refusals.filter(({ code }) => code === first.code).flatMap((refusal) => refusal.issues);
  throw new Refusal(
    first.code,
    first.message,
    issues.slice(0, LIMITS.findings),
    Math.max(0, issues.length - LIMITS.findings),
  );
}

/** Why nothing can be written under a name, whatever the body. */
export function readOnlyReason(catalog: Catalog, { ref, event }: Change): Refusal | undefined {
  const type = catalog.types.forStored(ref.type);
  const slot = catalog.slot(ref);
  // Removing a stored item is a repair, even when code shadows it.
  if ((event === 'ItemDeleted' && slot?.active) || (event === 'DraftDiscarded' && slot?.draft)) return undefined;
  if (type.codeOnly)
    return refuseItem(
      'NOT_CREATABLE',
      'code-only',
      ref,
      `An item of type ${ref.type} can be defined only in code.`,
      'Add it to the definition files.',
    );
  const file = codeClaimOn(catalog, ref);
  if (file !== undefined) return codeDefined(ref, ref.name, file);
  if (ref.organizationId !== undefined && !type.perOrganization) {
    return refuseItem(
      'NOT_OVERRIDABLE',
      'not-per-organization',
      ref,
      `An organization cannot have its own ${ref.type}.`,
      'Write it for the environment.',
    );
  }
  return undefined;
}

const codeDefined = (item: ItemRef, name: string, file: string): Refusal =>
  refuseItem(
    'NOT_OVERRIDABLE',
    'code-defined',
    item,
    `The ${item.type} ${quote(name)} is defined in code (${file}) and is read-only.`,
    'Change it there, or use another name.',
  );

/** A container's entries take names too. Judged on the catalog as it would be, so that a batch can move a view. */
export function entryClash(before: Catalog, after: Catalog, { ref, definition, event }: Change): Refusal | undefined {
  const taken = (name: string, owner: string): Refusal =>
    refuseItem(
      'RESOURCE_CONFLICT',
      'name-taken',
      ref,
      `The name ${quote(name)} belongs to the ${ref.type} ${quote(owner)}.`,
      'Change it there, or use another name.',
    );
  // What is stored already can always be edited or removed, even if a container has taken its name since.
  const isStored = event === 'DraftDiscarded' ? before.slot(ref)?.draft : before.slot(ref)?.active;
  const [container] = isStored ? [] : containersYielding(after, ref).filter((found) => found.ref.name !== ref.name);
  if (container) return taken(ref.name, container.ref.name);

  const held = before.slot(ref)?.active?.entries;
  for (const name of definition?.entries?.keys() ?? []) {
    if (held?.has(name)) continue;
    const entry = { ...ref, name };
    const rival = containersYielding(after, entry).find((found) => found.ref.name !== ref.name) ?? after.served(entry);
    if (rival)
      return rival.definedIn === undefined ? taken(name, rival.ref.name) : codeDefined(ref, name, rival.definedIn);
  }
  return undefined;
}

/** `packages` is the catalog after the command's own installs. */
export function packageObjection(before: Catalog, packages: Catalog, change: Change): Refusal | undefined {
  const { ref, packageId, definition } = change;
  const row = packageId === undefined ? undefined : packages.package(packageId);
  if (definition && packageId !== undefined && !(row?.writable && row.enabled)) {
    const state = !row ? 'is not installed' : row.writable ? 'is disabled' : 'comes from code';
    return refuseItem(
      'WRITABLE_PACKAGE_REQUIRED',
      'package-not-writable',
      ref,
      `Package ${quote(packageId)} ${state}, so it cannot take the ${describeItem(ref)}.`,
      'Name a package that is installed and enabled.',
    );
  }
  const current = isLive(change) ? activePackageOf(before.slot(ref)) : draftPackageOf(before.slot(ref));
  if (current === undefined || current === packageId || change.move) return undefined;
  return refuseItem(
    'RESOURCE_CONFLICT',
    'package-mismatch',
    ref,
    `The ${describeItem(ref)} belongs to package ${quote(current)}.`,
    'Name that package or none, or save with move=true.',
  );
}
