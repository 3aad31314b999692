import { type Caller, may } from './caller';
import { describeItem, type ItemRef, quote } from './item-ref';
import { LIMITS } from './json/limits';
import { nearest } from './nearest';
import { Refusal, type RefusalCode } from './refusal';

export type Severity = 'error' | 'warning';

export interface Finding {
  rule: string;
  severity: Severity;
  code: string;
  item: ItemRef;
  path: string;
  message: string;
  hint: string;
}

/** What a rule finds in a body. It becomes a finding once it is tied to an item and presented. */
export interface Flaw {
  rule: string;
  path: string;
  message: string;
  hint: string;
  severity?: Severity;
  code?: string;
  /** What is wrong, wherever it stands in the body. Defaults to the path. */
  target?: string;
  /** A name that was not found, and the ones that could have been meant. */
  misspelling?: { name: string; among: () => Iterable<string> };
  /** The item whose absence is the cause. */
  missing?: ItemRef;
  refusesDraft?: boolean;
  /** The path to report when the referenced item changed and the holder did not. */
  pathInTarget?: string;
}

export interface Fault extends Flaw {
  item: ItemRef;
}

export const isError = (flaw: Pick<Flaw, 'severity'>): boolean => flaw.severity !== 'warning';

/** Two faults of one holder are the same when this is, even if an array index moved. */
export const identityOf = (flaw: Flaw): string => `${flaw.rule} ${flaw.target ?? flaw.path}`;

/** Drops the suggestions that would name a datasource to someone who may read none. */
export function shownTo(caller: Caller, faults: readonly Fault[]): readonly Fault[] {
  if (may(caller, 'read-datasources')) return faults;
  return faults.map((fault) => (fault.missing?.type === 'datasource' ? { ...fault, misspelling: undefined } : fault));
}

/** Searching for the nearest name costs a scan, so only the first few findings get one. */
export function present(faults: readonly Fault[], limit: number = LIMITS.findings): Finding[] {
  return faults.slice(0, limit).map(({ rule, severity, code, item, path, message, hint, misspelling }, at) => {
    const meant = misspelling && at < LIMITS.suggestions ? nearest(misspelling.name, misspelling.among()) : undefined;
    const suggestion = meant === undefined ? '' : `Did you mean ${quote(meant)}? `;
    return {
      rule,
      severity: severity ?? 'error',
      code: code ?? 'custom',
      item,
      path,
      message,
      hint: suggestion + hint,
    };
  });
}

export function refusalFor(code: RefusalCode, faults: readonly Fault[]): Refusal {
  const [first] = faults;
  const where = first ? `${describeItem(first.item)}${first.path && ` at ${first.path}`}: ${first.message}` : '';
  const count = faults.length < LIMITS.countedFindings ? faults.length : `at least ${faults.length}`;
  const more = faults.length > 1 ? ` (${count} findings in all)` : '';
  return new Refusal(code, where + more, present(faults), Math.max(0, faults.length - LIMITS.findings));
}
