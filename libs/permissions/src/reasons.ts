import { isWritten, type RowAction } from '@metaledger/catalog';
import { quote } from '@metaledger/json';
import {
  type Action,
  describeReach,
  describeWay,
  NEEDS_TRANSFER,
  ObjectAccess,
  type ObjectBody,
  owningFieldOf,
} from '@metaledger/model';
import type { RowVerdict } from '@metaledger/records';
import type * as Replies from './permissions.replies';

export type Reason = Replies.Explanation['reasons'][number];

const listed = (names: readonly string[]): string => names.map(quote).join(', ');

export const setsGone = (names: readonly string[]): Reason[] =>
  names.map((name) => ({
    about: 'caller',
    allows: true,
    message: `Its set ${quote(name)} is not served, and counts for nothing.`,
  }));

export function objectReason(refusal: string | undefined, access: ObjectAccess | undefined, action: Action): Reason {
  const sets = access?.grant.setsAllowing(action);
  const by = sets ? `the set${sets.length === 1 ? '' : 's'} ${listed(sets)}` : 'its role';
  return { about: 'object', allows: refusal === undefined, message: refusal ?? `It may ${action} records, by ${by}.` };
}

/** One for each clause of the member's reach. A write has those of reading too. */
export function recordReasons({ clauses }: RowVerdict, { object, grant }: ObjectAccess, action: RowAction): Reason[] {
  const reasons = clauses.map((clause): Reason => {
    const held = clause.filter(({ holds }) => holds);
    const ways = (held.length > 0 ? held : clause).map(({ way }) => describeWay(way));
    const message =
      held.length > 0
        ? `It is among the records that ${ways.join(', and that ')}.`
        : `It is not among the records that ${ways.join(' or that ')}.`;
    return { about: 'record', allows: held.length > 0, message };
  });
  const opening = grant.setsOpening(action === 'read' ? 'read' : 'write');
  const widened = opening.length > 0 ? `, and ${listed(opening)} opens every record` : '';
  const start: Reason = {
    about: 'record',
    allows: true,
    message: `The sharing model is "${object.sharingModel ?? 'private'}"${widened}.`,
  };
  return [start, ...new Map(reasons.map((reason) => [reason.message, reason])).values()];
}

/** What a write must leave, which no record that is there can show. */
export function conditionsOf(access: ObjectAccess, action: Action): Reason[] {
  const reach = action === 'create' ? access.reach('created') : action === 'edit' ? access.reach('edited') : [];
  return reach.length === 0
    ? []
    : [{ about: 'record', allows: true, message: `It may write only ${describeReach(reach)}.` }];
}

export function fieldReason(
  object: ObjectBody,
  access: ObjectAccess | undefined,
  field: string,
  action: Action,
): Reason {
  const { hidden, readOnly } = access?.limits.get(field) ?? {};
  const isTransfer = field === owningFieldOf(object) && access?.may('transfer') === false;
  const unwritten = !isWritten(object, field) ? 'the service fills it in' : isTransfer ? NEEDS_TRANSFER : undefined;
  const [use, why] = action === 'read' ? ['read', hidden] : ['write', readOnly ?? unwritten];
  const message =
    why === undefined
      ? `It may ${use} the field ${quote(field)}.`
      : `It may not ${use} the field ${quote(field)}: ${why}.`;
  return { about: 'field', allows: why === undefined, message };
}
