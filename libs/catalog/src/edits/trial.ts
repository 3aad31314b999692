import { LIMITS, type RawFinding, Refusal } from '@metaledger/model';
import type { Requester } from '../access/caller';
import type { Catalog } from '../state/catalog';
import type { AnyEvent } from '../state/event-kind';
import type { Steps } from '../state/steps';
import type { ItemEdit } from './item-edit';
import type { Proposal } from './proposal';

/** What a proposal is tried for. An `edit` of a change request is judged as a draft is. A `review` is held to no role. */
export type Purpose =
  | { readonly kind: 'live' | 'review' }
  /** What only the change request had is no loss, so losses are measured against `live` too. */
  | { readonly kind: 'edit'; readonly live: Catalog };

/** A proposal at the gate, as a rule sees it. */
export interface Trial {
  readonly before: Catalog;
  /** `before`, with the renames that the proposal starts with. */
  readonly renamed: Catalog;
  readonly proposal: Proposal<AnyEvent>;
  readonly edits: readonly ItemEdit[];
  /** The events that are about no item. */
  readonly events: readonly AnyEvent[];
  readonly requester: Requester;
  readonly purpose: Purpose;
}

/** The same, once its events are on a fork. */
export interface Staged extends Trial {
  readonly after: Catalog;
  /** The edits that change something. */
  readonly effective: readonly ItemEdit[];
}

/** A rule that refuses a whole command. */
export type Check<Seen = Staged> = (trial: Seen) => Refusal | undefined | Steps<Refusal | undefined>;

/** A rule that lists findings. An error refuses the command, and so does a warning that the policy names. */
export type Inspection = (trial: Staged) => readonly RawFinding[] | Steps<readonly RawFinding[]>;

/** Checks every edit, and gives the first refusal with the findings of all that were refused in the same way. */
export const eachEdit = <Seen extends Trial = Staged>(
  check: (edit: ItemEdit, trial: Seen) => Refusal | undefined,
): Check<Seen> =>
  function* (trial) {
    const refusals: Refusal[] = [];
    for (const edit of trial.edits) {
      const refusal = check(edit, trial);
      if (refusal) refusals.push(refusal);
      yield;
    }
    const [first] = refusals;
    if (!first) return undefined;
    const issues = refusals.filter(({ code }) => code === first.code).flatMap((refusal) => refusal.issues);
    const omitted = Math.max(0, issues.length - LIMITS.findings);
    return new Refusal(first.code, first.message, issues.slice(0, LIMITS.findings), omitted);
  };
