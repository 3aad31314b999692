import { DataError } from '@metaledger/databases';
import { Pacer } from '@metaledger/platform';
import type { Author } from '../columns/given-values';
import type { Row, Table } from '../columns/table';
import { RecordView } from '../computing/record-view';
import type { RelatedRecords } from '../computing/related-records';
import { RecordRules } from './record-rules';
import type { Violation, Write } from './validations';
import type { Values } from './value-checks';

/** Rules run inside the write's transaction, which holds up other writers. */
export const newRuleTime = (): RuleTime => ({ leftMs: 3000 });

export interface RuleTime {
  leftMs: number;
}

/** How each record of a write breaks its object's rules. */
export async function violationsIn(
  related: RelatedRecords,
  { object, managed }: Table,
  batch: readonly Values[],
  { author, time }: { author: Author; time: RuleTime },
  before?: Row,
): Promise<Violation[][]> {
  const { functions } = related.tables;
  const rules = RecordRules.of(object, functions);
  if (rules.isEmpty) return [];
  const previous = before && new RecordView(object, before, functions);
  const stamps = managed && { updated_at: author.now, updated_by: author.name };
  const writes = batch.map((values): Write => {
    const given = Object.fromEntries([...values].map(([{ name }, value]) => [name, value]));
    const record = new RecordView(object, { ...before, ...stamps, ...given }, functions);
    return { record, previous, changed: new Set(Object.keys(given)), now: related.now, loads: author.loads };
  });
  await related.load([...writes.map(({ record }) => record), ...(previous ? [previous] : [])], rules.needs);
  const [found, pacer, deadline] = [[] as Violation[][], new Pacer(), performance.now() + time.leftMs];
  for (const write of writes) {
    if (performance.now() > deadline)
      throw new DataError(
        'VALIDATION_FAILED',
        'The rules take more than the limit of 3 s for this batch. Send smaller ones.',
        [],
      );
    const violations = await pacer.run(rules.violations(write));
    found.push(violations);
    // A rule that has run out of time would do so for each record of a batch.
    if (violations.some(({ code, isError }) => isError && code === 'rule_failed')) break;
  }
  time.leftMs = deadline - performance.now();
  return found;
}
