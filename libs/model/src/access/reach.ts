import { celSource } from '@metaledger/expressions';
import { printExact, quote } from '@metaledger/json';
import type { ObjectBody } from '../fields/object-shape';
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

/** What a record must be like, as the end of "records that …". */
export function describeWay(way: Way): string {
  switch (way.kind) {
    case 'owner':
      return 'the holder owns';
    case 'orphan':
      return `have no ${quote(way.field)}${way.owner === undefined ? '' : ' and that the holder owns'}`;
    case 'master':
      return `have a ${quote(way.field)} which the holder may ${way.use}`;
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
  const clauses = new Set(reach.map((ways) => ways.map(describeWay).join(' or that ')));
  return clauses.size === 0 ? 'all records' : `records that ${[...clauses].join(', and that ')}`;
}
