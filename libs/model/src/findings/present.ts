import { nearest, quote } from '@metaledger/json';
import { describeItem, type ItemRef } from '../item-ref';
import { LIMITS } from '../limits';
import type { Finding, RawFinding } from './finding';
import { Refusal, type RefusalCode } from './refusal';

/** Searching for the nearest name costs a scan, so only the first few findings get one. */
export function present(findings: readonly RawFinding[], limit: number = LIMITS.findings): Finding[] {
  return findings.slice(0, limit).map((finding, at) => {
    const { rule, severity = 'error', code = 'custom', item, path, message, hint, misspelling, range, count } = finding;
    const meant = misspelling && at < LIMITS.suggestions ? nearest(misspelling.name, misspelling.among()) : undefined;
    const fullHint = meant === undefined ? hint : `Did you mean ${quote(meant)}? ${hint}`;
    return {
      rule,
      severity,
      code,
      item,
      path,
      message,
      hint: fullHint,
      ...(range && { range }),
      ...(count !== undefined && { count }),
      ...(finding.metByDraft && { metByDraft: true }),
    };
  });
}

export function refusalFor(code: RefusalCode, findings: readonly RawFinding[]): Refusal {
  const [first] = findings;
  const where = first ? `${describeItem(first.item)}${first.path && ` at ${first.path}`}: ${first.message}` : '';
  const count = findings.length < LIMITS.countedFindings ? findings.length : `at least ${findings.length}`;
  const more = findings.length > 1 ? ` (${count} findings in all)` : '';
  return new Refusal(code, where + more, present(findings), Math.max(0, findings.length - LIMITS.findings));
}

/** A refusal that names its item in a finding, so that a batch can tell whom to blame. */
export function refuseItem(code: RefusalCode, rule: string, item: ItemRef, message: string, hint: string): Refusal {
  return new Refusal(code, `${message} ${hint}`, present([{ rule, item, path: '', message, hint }]));
}
