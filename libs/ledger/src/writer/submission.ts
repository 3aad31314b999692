import type { ChangeId, Command, Decision, Requester } from '@metaledger/catalog';
import type { AccessKeys } from '@metaledger/requests';
import type { CommitContent } from '../commit';
import type { CatalogHistory } from '../history/catalog-history';

export interface Submission<Given extends Command = Command> extends Requester {
  /** A command that needs the past is a function. It is called at the head, and again after a lost race. */
  readonly command: Given | ((history: CatalogHistory) => Promise<Given>);
  /** The change request that it edits, in place of the live catalog. */
  readonly into?: ChangeId;
  /** Set when organizations' copies are to be merged. That needs the past too. */
  readonly mergesOrganizations?: boolean;
  readonly requestId?: string;
  /** A secret that the command brings. It is kept once the gate has passed, before the append, and perhaps more than once. */
  readonly secret?: { reference: string; keep: () => Promise<void> };
}

export interface Receipt<Result = unknown> {
  readonly command: CommitContent['command'];
  readonly decision: Decision<Result>;
  /** The commit, or the head that the command was judged at if it appended nothing. */
  readonly seq: number;
  readonly commitId?: string;
  /** The time that the commit has, or would have had. */
  readonly ts: string;
  /** What a dry run would do to access. */
  readonly access?: AccessKeys;
}

export const readsThePast = ({ command, mergesOrganizations = false }: Submission): boolean =>
  mergesOrganizations || typeof command === 'function';
