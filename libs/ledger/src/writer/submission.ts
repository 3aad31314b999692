import type { ChangeId, Command, Decision, Requester } from '@metaledger/catalog';
import type { CommitContent } from '../commit';
import type { CatalogHistory } from '../history/catalog-history';

export interface Submission extends Requester {
  /** A command that needs the past is a function. It is called at the head, and again after a lost race. */
  readonly command: Command | ((history: CatalogHistory) => Promise<Command>);
  /** The change request that it edits, in place of the live catalog. */
  readonly into?: ChangeId;
  /** Set when organizations' copies are to be merged. That needs the past too. */
  readonly mergesOrganizations?: boolean;
  readonly requestId?: string;
  /** Runs once the gate has passed and before the append. It may run more than once. */
  readonly beforeAppend?: () => Promise<void>;
}

export interface Receipt {
  readonly command: CommitContent['command'];
  readonly decision: Decision;
  /** The commit, or the head that the command was judged at if it appended nothing. */
  readonly seq: number;
  readonly commitId?: string;
  /** The time that the commit has, or would have had. */
  readonly ts: string;
}

export const readsThePast = ({ command, mergesOrganizations = false }: Submission): boolean =>
  mergesOrganizations || typeof command === 'function';
