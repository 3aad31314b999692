import { type JsonObject, quote } from '@metaledger/json';
import {
  Definition,
  type Flaw,
  type HostRule,
  itemKey,
  type ItemRef,
  nameKey,
  refOf,
  type RuleCatalog,
  type RuleFinding,
} from '@metaledger/model';
import { Catalog } from '../state/catalog';
import { anyOf, keyOfTouch, RuleReads, topicsChangedBy, type Touch } from '../state/rule-reads';
import type { Steps } from '../state/steps';
import { type Viewpoint, viewpoint } from './viewpoint';

const copies = new WeakMap<Definition, unknown>();

/** A frozen copy, so that a rule cannot change what is served, nor what the next rule sees. */
function bodyFor(definition: Definition): never {
  if (!copies.has(definition)) {
    const body = JSON.parse(definition.text, (_, value: unknown) => Object.freeze(value)) as JsonObject;
    copies.set(definition, definition.type.parsed?.(body) ?? body);
  }
  return copies.get(definition) as never;
}

/** What the host's rules find in a served item. `read` is told each topic that they look at. */
export function hostFlaws(view: Viewpoint, ref: ItemRef, read?: Set<string>): Flaw[] {
  const { catalog } = view;
  const rules = catalog.types.rules.filter(({ type }) => type === ref.type);
  const definition = rules.length > 0 ? catalog.served(ref)?.definition : undefined;
  if (!definition?.wellFormed) return [];
  const readable: RuleCatalog = {
    get(spelling, name) {
      const type = catalog.types.require(spelling).name;
      // A container that is gone no longer says which names it had yielded.
      read?.add(catalog.types.find(type)?.entries ? anyOf(type) : nameKey({ type, name }));
      const found = view.resolve(type, name);
      return found?.wellFormed ? bodyFor(found) : undefined;
    },
    names(spelling) {
      const type = catalog.types.require(spelling).name;
      read?.add(anyOf(type));
      return [...catalog.names(type, view.organizationId)].sort();
    },
  };
  return rules.flatMap((rule) =>
    flawsOf(rule, () => rule.check({ ...refOf(ref), body: bodyFor(definition) }, readable)),
  );
}

/** A rule that fails has not passed the item. */
function flawsOf({ name: rule, severity }: HostRule<never>, check: () => ReturnType<HostRule['check']>): Flaw[] {
  try {
    const found: unknown = check() ?? [];
    if (found instanceof Promise) found.catch(() => undefined);
    if (!Array.isArray(found)) throw new TypeError('It must give a list of findings, and cannot wait.');
    return (found as RuleFinding[]).map((finding) => {
      const { message, path = '', hint = '' } = finding;
      if (![message, path, hint].every((text: unknown) => typeof text === 'string'))
        throw new TypeError('A finding has its "message", "path" and "hint" as text.');
      return { rule, severity, path, message, hint, target: message };
    });
  } catch (error) {
    const message = `The host's rule failed on this item: ${quote(String(error))}.`;
    return [{ rule, severity, path: '', message, hint: 'Mend the item, or the rule.' }];
  }
}

/** The items in which the host's rules may find something else once these items change, as they do in `others`. */
export function* ruledBy(catalog: Catalog, changed: readonly ItemRef[], ...others: Catalog[]): Steps<ItemRef[]> {
  const reads = catalog.ruleReads;
  if (!reads) return [];
  yield* catchUp(reads);
  const found = new Map<string, ItemRef>();
  const changes = changed.flatMap((ref) =>
    topicsChangedBy(
      ref,
      [catalog, ...others].map((one) => one.served(ref)?.base),
    ),
  );
  for (const change of new Map(changes.map((one) => [keyOfTouch(one), one])).values()) {
    for (const ref of affectedBy(reads, change)) found.set(itemKey(ref), ref);
    yield;
  }
  return [...found.values()];
}

function affectedBy(reads: RuleReads<Catalog>, { ref, topic }: Touch): ItemRef[] {
  const isRuled = topic === nameKey(ref) && reads.catalog.types.rules.some(({ type }) => type === ref.type);
  return [...(isRuled ? [ref] : []), ...reads.readersOf(topic, ref.organizationId)];
}

/** Each step leaves the index sound, so several callers may share the work. */
function* catchUp(reads: RuleReads<Catalog>): Steps<void> {
  const { catalog, parent, changed, stale } = reads;
  if (parent) yield* catchUp(parent);
  for (const type of reads.isNew ? new Set(catalog.types.rules.map((rule) => rule.type)) : [])
    for (const { ref } of [...catalog.code.ofType(type), ...catalog.slots(type)]) stale.set(itemKey(ref), ref);
  reads.isNew = false;
  while (changed.size + stale.size > 0) {
    for (const [key, change] of changed) {
      changed.delete(key);
      for (const ref of affectedBy(reads, change)) stale.set(itemKey(ref), ref);
      yield;
    }
    for (const [key, ref] of stale) {
      stale.delete(key);
      const read = new Set<string>();
      if (catalog.served(ref)?.ref.organizationId === ref.organizationId)
        hostFlaws(viewpoint(catalog, ref.organizationId), ref, read);
      reads.record(ref, read);
      yield;
    }
  }
}
