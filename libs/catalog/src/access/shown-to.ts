import type { RawFinding } from '@metaledger/model';
import { type Caller, may } from './caller';

/** Drops the suggestions that would name a datasource to someone who may read none. */
export function shownTo(caller: Caller, findings: readonly RawFinding[]): readonly RawFinding[] {
  if (may(caller, 'read-datasources')) return findings;
  return findings.map((finding) =>
    finding.missing?.type === 'datasource' ? { ...finding, misspelling: undefined } : finding,
  );
}
