import { Mutex } from 'async-mutex';
import type { FieldFlaw } from '@metaledger/databases';
import type { Db } from '@metaledger/datasources';
import type { Row } from '../columns/table';
import { newRuleTime, type RuleTime } from '../rules/batch-violations';
import type { Visit } from '../tables/visit';

/** What the steps of a batch know of those before them. */
export interface Earlier {
  /** The value, with each `{"$ref": n}` in it replaced by the id of that step's record. */
  resolve(value: unknown): unknown;
  hasCreated(at: number): boolean;
  /** Whether a record is known to exist, wherever it is. */
  vouchesFor(object: string, id: string): boolean;
}

/** An open datasource, before a transaction has begun. */
export type Site = Omit<Visit, 'db'>;

export interface Transaction {
  visit: Visit;
  time: RuleTime;
  earlier?: Earlier;
}

export interface Written {
  outcome: 'created' | 'updated' | 'unchanged' | 'deleted' | 'skipped';
  records: Row[];
  /** That of the first record. */
  version?: string;
  /** The violations of rules whose severity is below `error`. */
  warnings: FieldFlaw[];
}

/** A write for which all is ready that can be done outside its transaction. It may be run again after a lost race. */
export interface Step {
  locks: string[];
  /** Set if it is a few statements on one row, which cannot be slow. */
  isBrief?: boolean;
  /** Set if it reads from another datasource. */
  crosses?: boolean;
  run(transaction: Transaction): Promise<Written>;
  /** What is left to do once the transaction is committed. */
  afterwards?(): Promise<void>;
}

/** Two transactions that each wait for the other's datasource would never end, so such writes take turns. */
const crossing = new Mutex();

/** Runs work in one transaction, with the locks that all of its steps need. */
export function transact<Result>(
  site: Site,
  steps: readonly Step[],
  work: (transaction: Transaction) => Promise<Result>,
): Promise<Result> {
  const inside = (db: Db): Promise<Result> => work({ visit: { ...site, db }, time: newRuleTime() });
  const locks = steps.flatMap((step) => step.locks);
  if (steps.length === 1 && steps[0]?.isBrief && locks.length === 0) return site.connection.briefTransaction(inside);
  const start = (): Promise<Result> => site.connection.transaction(locks, inside);
  return steps.some(({ crosses }) => crosses) ? crossing.runExclusive(start) : start();
}
