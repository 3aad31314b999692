import { celSource } from '@metaledger/expressions';
import { printExact, quote } from '@metaledger/json';
import type { ObjectBody } from '../fields/object-shape';
import { OWNING_USER } from '../fields/record-owner';
import type { RowRule } from '../types/permission/row-rules';
import type { SharingRule } from '../types/permission/sharing-rule';

/** The rows that a member reaches: those that pass every clause, each in any one of its ways. With no clause, that is all of them. */
export type Reach = readonly (readonly Way[])[];

export type Way =
  | { kind: 'owner'; field: string }
  | { kind: 'shared'; rule: SharingRule; condition: unknown }
  | { kind: 'rule'; rule: RowRule; condition: unknown }
  | { kind: 'master'; field: string; master: ObjectBody; use: 'read' | 'edit'; reach: Reach }
  /** It has no master in `field`. With `owner`, it must also be the member's own. */
  | { kind: 'orphan'; field: string; owner?: string };

export const NO_ROWS: Reach = [[]];

export const reachesNone = (reach: Reach): boolean => reach.some(({ length }) => length === 0);

const sourceText = (condition: unknown): string => celSource(condition)?.source ?? printExact(condition);

const ownedIn = (field: string): string => (field === OWNING_USER ? 'the holder owns' : 'the holder has created');

/** What a record must be like, as the end of "records that …". */
export function describeWay(way: Way): string {
  switch (way.kind) {
    case 'owner':
      return ownedIn(way.field);
    case 'orphan':
      return `have no ${quote(way.field)}${way.owner === undefined ? '' : ` and that ${ownedIn(way.owner)}`}`;
    case 'master':
      return `have a ${quote(way.field)} which the holder may ${way.use} (${describeReach(way.reach)})`;
    case 'rule':
      return `pass the row rule ${quote(way.rule.name)} (${sourceText(way.condition)})`;
    case 'shared': {
      const { name, audience } = way.rule;
      return `the rule ${quote(name)} shares with the ${audience.type} ${quote(audience.value)} (${sourceText(way.condition)})`;
    }
  }
}

export function describeReach(reach: Reach): string {
  if (reachesNone(reach)) return 'no records';
  const clauses = [...new Map(reach.map((ways) => ways.map(describeWay)).map((ways) => [ways.join(), ways])).values()];
  // A clause says nothing beside a stricter one, as that of reading beside that of editing.
  const isImplied = (ways: string[]): boolean =>
    clauses.some((other) => other.length < ways.length && other.every((way) => ways.includes(way)));
  const said = clauses.filter((ways) => !isImplied(ways)).map((ways) => ways.join(' or that '));
  return said.length === 0 ? 'all records' : `records that ${said.join('; and that also ')}`;
}
