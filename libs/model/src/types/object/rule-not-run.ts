import type { HostFunctions } from '@metaledger/expressions';
import { fieldOf } from '../../fields/field-paths';
import type { ObjectBody } from '../../fields/object-shape';
import { isError } from '../../findings/finding';
import { NOT_RUN } from '../../formulas/expression-not-run';
import { readRecordRule } from './object-references';

/** A rule of an object that cannot be run. */
export interface RuleNotRun {
  reason: string;
  /** The object's own fields that it reads. */
  fields: string[];
}

/** The gate refuses a new such rule. This is for one that was stored or deployed all the same. */
export function ruleNotRun(
  object: ObjectBody,
  rule: Parameters<typeof readRecordRule>[1],
  functions: HostFunctions,
): RuleNotRun | undefined {
  const { flaws, references } = readRecordRule(object, rule, functions);
  const flaw = flaws.find((one) => one.rule === NOT_RUN && isError(one));
  if (!flaw) return undefined;
  const named = references.flatMap(({ target, need }) => (target.name === object.name ? (need?.name ?? []) : []));
  // Another dialect is not parsed, and a field may stand bare, so any word of the text may name one.
  const words = flaws.flatMap((one) => (one.rule === NOT_RUN ? (one.target?.match(/\w+/g) ?? []) : []));
  const fields = [...named.map((path) => path.split('.')[0] ?? ''), ...words].filter((name) => fieldOf(object, name));
  return { reason: flaw.message.replace(/\. [^.]*\.$/, ''), fields: [...new Set(fields)] };
}
