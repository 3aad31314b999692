import { type Definition, itemRef, type ItemRef, nameKey, type Reference } from '@metaledger/model';
import type { Catalog } from '../state/catalog';
import { topics } from '../state/topics';
import { brokenReference } from './broken-reference';
import { viewpoint } from './viewpoint';

/**
 * A shared item can break in one organization, which has its own copy of something that the item names. Judging every
 * shared item in every organization would take their product. Most of them ask the same few things, so each such
 * question is put to an organization once.
 */

type Questions = ReadonlyMap<string, Reference>;

const questionsByDefinition = new WeakMap<Definition, Questions>();
const failingByCatalog = new WeakMap<Catalog, { revision: number; organizations: Map<string, string[]> }>();

/** What an item asks of the types that an organization can have copies of. */
function questionsOf(catalog: Catalog, holder: ItemRef): Questions {
  const definition = catalog.served(holder)?.definition;
  if (!definition) return new Map();
  let questions = questionsByDefinition.get(definition);
  if (questions) return questions;
  const references = definition.references.filter(({ target }) => catalog.types.find(target.type)?.perOrganization);
  questions = new Map(references.map((asked) => [JSON.stringify([nameKey(asked.target), asked.need]), asked]));
  if (questions.size > 0) questionsByDefinition.set(definition, questions);
  return questions;
}

/** A shared item, in each organization whose own copies break one of its references. */
export function divergentViews(catalog: Catalog, holder: ItemRef): ItemRef[] {
  const questions = questionsOf(catalog, holder);
  if (questions.size === 0) return [];
  let known = failingByCatalog.get(catalog);
  if (known?.revision !== catalog.revision)
    failingByCatalog.set(catalog, (known = { revision: catalog.revision, organizations: new Map() }));
  const failing = new Set<string>();
  for (const [question, reference] of questions) {
    const organizations = known.organizations.get(question) ?? failingOrganizations(catalog, holder, reference);
    known.organizations.set(question, organizations);
    for (const id of organizations) failing.add(id);
  }
  return [...failing].map((id) => itemRef(holder.type, holder.name, id));
}

/** What is missing for the environment too is reported there. */
function failingOrganizations(catalog: Catalog, holder: ItemRef, reference: Reference): string[] {
  const shared = brokenReference(viewpoint(catalog, undefined), holder, reference)?.target;
  return catalog
    .members(topics.overriding(reference.target))
    .flatMap(({ organizationId }) => organizationId ?? [])
    .filter((id) => {
      const flaw = brokenReference(viewpoint(catalog, id), holder, reference);
      return flaw !== undefined && (shared === undefined || flaw.target !== shared);
    });
}

/** Tells, for one holder after another, whether one organization's copies leave a reference of it broken. */
export function breaksIn(catalog: Catalog, organizationId: string): (holder: ItemRef) => boolean {
  const view = viewpoint(catalog, organizationId);
  const answers = new Map<string, boolean>();
  return (holder) => {
    for (const [question, reference] of questionsOf(catalog, holder)) {
      const isBroken = answers.get(question) ?? brokenReference(view, holder, reference) !== undefined;
      if (isBroken) return true;
      answers.set(question, false);
    }
    return false;
  };
}
