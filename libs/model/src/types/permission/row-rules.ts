import { quote, textsIn } from '@metaledger/json';
import type { Flaw } from '../../findings/finding';
import { RULE_INVALID } from './access-rule-invalid';
import type { PermissionBody } from './permission-shape';

const OPERATIONS = ['select', 'insert', 'update', 'delete'] as const;

export type RuleOperation = (typeof OPERATIONS)[number];

type Written = NonNullable<PermissionBody['rowLevelSecurity']>[number];

/** A row rule that is switched on. One that cannot be understood applies to everything, and matches nothing. */
export interface RowRule {
  name: string;
  permissionSet: string;
  object: string;
  operations: readonly RuleOperation[];
  /** If there are any, it applies only to those who have one of them. */
  positions: readonly string[];
  using?: unknown;
  check?: unknown;
}

const given = (condition: unknown): unknown => (condition === '' ? undefined : (condition ?? undefined));

function faultOf({ operation, using, check, positions }: Written): [key: string, message: string] | undefined {
  if (![...OPERATIONS, 'all'].includes(operation))
    return ['operation', `${quote(operation)} is none of select, insert, update, delete and all.`];
  const takesCheck = operation !== 'select' && operation !== 'delete';
  if (given(using) === undefined && (!takesCheck || given(check) === undefined))
    return ['using', `A rule for "${operation}" needs "using"${takesCheck ? ' or "check"' : ''}.`];
  return textsIn(positions) ? undefined : ['positions', '"positions" must be a list of names.'];
}

export function rowRulesOf({ name: permissionSet, rowLevelSecurity = [] }: PermissionBody): RowRule[] {
  return rowLevelSecurity.flatMap((rule): RowRule | [] => {
    if (rule.enabled === false) return [];
    const about = { name: rule.name, permissionSet, object: rule.object };
    if (faultOf(rule)) return { ...about, operations: OPERATIONS, positions: [], using: false };
    const operations = OPERATIONS.filter((one) => rule.operation === one || rule.operation === 'all');
    const positions = textsIn(rule.positions) ?? [];
    return { ...about, operations, positions, using: given(rule.using), check: given(rule.check) };
  });
}

export const rowRuleInvalid = ({ rowLevelSecurity = [] }: PermissionBody): Flaw[] =>
  rowLevelSecurity.flatMap((rule, at) => {
    const [key, message] = faultOf(rule) ?? [];
    if (message === undefined) return [];
    const severity = rule.enabled === false ? 'warning' : 'error';
    const hint = 'Mend it. As it is, the rule matches no record.';
    return { rule: RULE_INVALID, severity, path: `rowLevelSecurity.${at}.${key}`, target: rule.name, message, hint };
  });
