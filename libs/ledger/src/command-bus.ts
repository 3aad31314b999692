import { Injectable } from '@nestjs/common';
import {
  accessChangesOf,
  assertLength,
  boundTo,
  type Caller,
  Catalog,
  type Command,
  type Decision,
  demand,
  isLiftedByForce,
  type Outcome,
  type ResultOf,
} from '@metaledger/catalog';
import {
  type Finding,
  itemKey,
  type ItemRef,
  LIMITS,
  present,
  type RawFinding,
  Refusal,
  type RefusalCode,
} from '@metaledger/model';
import { Metrics } from '@metaledger/platform';
import { type AccessKeys, changeIdOf, listedAccess, type WriteOptions } from '@metaledger/requests';
import { RefusalLog } from './refusals/refusal-log';
import type { RefusedTarget } from './refusals/refusal-record';
import { recordableTarget } from './refusals/refusal-target';
import type { Receipt, Submission } from './writer/submission';
import { Writer } from './writer/writer';

/** These never reached the rules. */
const NOT_RECORDED: readonly RefusalCode[] = [
  'INVALID_REQUEST',
  'VALIDATION_ERROR',
  'PAYLOAD_TOO_LARGE',
  'UNAUTHENTICATED',
];

export type Attempt = WriteOptions & RefusedTarget & { bundle?: readonly ItemRef[] };

/** Adds to a dry run's advisories what the catalog alone cannot know. */
export type Advisor = (caller: Caller, decision: Decision) => Promise<RawFinding[]>;

/** Every write enters here. It sends commands to the writer, and keeps the record of those that are refused. */
@Injectable()
export class CommandBus {
  private readonly advisors: Advisor[] = [];

  constructor(
    private readonly writer: Writer,
    private readonly catalog: Catalog,
    private readonly refusals: RefusalLog,
    private readonly metrics: Metrics,
  ) {}

  addAdvisor(advisor: Advisor): void {
    this.advisors.push(advisor);
  }

  async adviceOn(caller: Caller, decision: Decision): Promise<Finding[]> {
    return present((await Promise.all(this.advisors.map((advise) => advise(caller, decision)))).flat());
  }

  /** Runs all of a command, from its role check on, and records it if it is refused. */
  async attempt<Result>(
    caller: Caller,
    command: string,
    request: Attempt,
    work: () => Promise<Result>,
  ): Promise<Result> {
    try {
      return await work();
    } catch (error) {
      if (error instanceof Refusal) await this.recordRefusal(caller, command, request, error);
      throw error;
    }
  }

  async submit<Given extends Command>(
    caller: Caller,
    options: WriteOptions,
    command: Submission<Given>['command'],
    secret?: Submission['secret'],
  ): Promise<Receipt<ResultOf<Given>>> {
    const { dryRun = false, force, message, requestId, override } = options;
    assertLength('message', message);
    if (override) demand(caller, 'set-policy');
    if (override && !message?.trim())
      throw new Refusal('INVALID_REQUEST', 'An override needs a message that says why.');
    const into = options.change === undefined ? undefined : changeIdOf(caller, { ...options, change: options.change });
    const mergesOrganizations = options.organizations === 'merge';
    if (mergesOrganizations) demand(caller, 'merge-organizations');
    if (mergesOrganizations && into)
      throw new Refusal(
        'INVALID_REQUEST',
        "Organizations' copies are merged when a change goes live, so ask for that with its merge.",
      );
    const submission = {
      caller,
      dryRun,
      force,
      override,
      into,
      mergesOrganizations,
      message,
      requestId,
      command,
      secret,
    };
    const receipt = await (dryRun ? this.rehearse(submission) : this.writer.submit(submission));
    if (receipt.commitId !== undefined) this.metrics.commits.inc({ command: receipt.command });
    return receipt as Receipt<ResultOf<Given>>;
  }

  /** Advisors run once the writer has answered, so a slow one holds up no other command. */
  private async rehearse(submission: Submission): Promise<Receipt> {
    const { caller } = submission;
    const adviceOn = ({ decision }: Receipt): Promise<Finding[]> => this.adviceOn(caller, decision);
    try {
      const receipt = await this.writer.submit(submission);
      const advisories = [...receipt.decision.advisories, ...(await adviceOn(receipt))];
      const access = await listedAccess(caller, accessChangesOf(receipt.decision));
      return { ...receipt, access, decision: { ...receipt.decision, advisories } };
    } catch (error) {
      if (!(error instanceof Refusal) || !isLiftedByForce(error)) throw error;
      // It is most needed by someone who must decide whether to force the change.
      const forced = this.writer.submit({ ...submission, force: true });
      const advice = await forced.then(adviceOn, () => []);
      throw new Refusal(error.code, error.message, [...error.issues, ...advice], error.omitted);
    }
  }

  async recordRefusal(caller: Caller, command: string, request: Attempt, { code, issues }: Refusal): Promise<void> {
    if (request.dryRun || NOT_RECORDED.includes(code)) return;
    const { metrics, refusals, catalog } = this;
    const rules = [...new Set(issues.map(({ rule }) => rule))];
    for (const rule of rules.length > 0 ? rules : ['']) metrics.refusals.inc({ code, rule });
    const target = recordableTarget(catalog.types, request);
    const blamed = [...new Map(issues.map(({ item }) => [itemKey(item), item])).values()];
    const organizationId = boundTo(caller) ?? request.organizationId;
    const items = target.name === undefined && blamed.length > 0 ? blamed : undefined;
    const { type, name } = target;
    if (type && name) target.packageId ??= catalog.slot({ type, name, organizationId })?.packageId;
    await refusals.record({
      actor: caller.name,
      command,
      ...target,
      organizationId,
      code,
      rules,
      requestId: request.requestId,
      items,
      bundle: request.bundle
        ?.slice(0, LIMITS.findings)
        .filter(({ name }) => recordableTarget(catalog.types, { name }).name),
      bundleSize: request.bundle?.length,
    });
  }
}

export const receiptOf = (
  { seq, decision, access }: Receipt,
  { dryRun }: WriteOptions,
): { success: true; seq: number; dryRun?: true; advisories?: Finding[]; organizations?: Outcome[] } & AccessKeys => ({
  success: true,
  seq,
  ...(dryRun && { dryRun, ...access }),
  ...(decision.advisories.length > 0 && { advisories: [...decision.advisories] }),
  ...(decision.organizations && { organizations: [...decision.organizations] }),
});
