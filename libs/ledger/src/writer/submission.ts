import type { Command, Decision, Requester } from '@metaledger/catalog';
import type { CatalogHistory } from '../history/catalog-history';

export interface Submission extends Requester {
  /** A command that needs the past is a function. It is called at the head, and again after a lost race. */
  readonly command: Command | ((history: CatalogHistory) => Promise<Command>);
  readonly requestId?: string;
  readonly message?: string;
  /** Runs once the gate has passed and before the append. It may run more than once. */
  readonly beforeAppend?: () => Promise<void>;
}

export interface Receipt {
  readonly command: Command['kind'];
  readonly decision: Decision;
  /** The commit, or the head that the command was judged at if it appended nothing. */
  readonly seq: number;
  readonly commitId?: string;
  /** The time that the commit has, or would have had. */
  readonly ts: string;
}
