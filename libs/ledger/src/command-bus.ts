import { Injectable } from '@nestjs/common';
import { type Caller, Catalog, type Finding, itemKey, LIMITS, Refusal, type RefusalCode } from '@metaledger/catalog';
import type { WriteOptions } from '@metaledger/common';
import { Metrics } from '@metaledger/core';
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

export type Attempt = WriteOptions & RefusedTarget;

/** Every write enters here. It sends commands to the writer, and keeps the record of those that are refused. */
@Injectable()
export class CommandBus {
  constructor(
    private readonly writer: Writer,
    private readonly catalog: Catalog,
    private readonly refusals: RefusalLog,
    private readonly metrics: Metrics,
  ) {}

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

  async submit(
    caller: Caller,
    { dryRun = false, message, requestId }: WriteOptions,
    command: Submission['command'],
    beforeAppend?: () => Promise<void>,
  ): Promise<Receipt> {
    if (message !== undefined && message.length > LIMITS.messageLength) {
      throw new Refusal(
        'INVALID_REQUEST',
        `The message is longer than the limit of ${LIMITS.messageLength} characters.`,
      );
    }
    const receipt = await this.writer.submit({ caller, dryRun, message, requestId, command, beforeAppend });
    if (receipt.commitId !== undefined) this.metrics.commits.inc({ command: receipt.command });
    return receipt;
  }

  async recordRefusal(caller: Caller, command: string, request: Attempt, { code, issues }: Refusal): Promise<void> {
    if (request.dryRun || NOT_RECORDED.includes(code)) return;
    const { metrics, refusals, catalog } = this;
    const rules = [...new Set(issues.map(({ rule }) => rule))];
    for (const rule of rules.length > 0 ? rules : ['']) metrics.refusals.inc({ code, rule });
    const target = recordableTarget(catalog.types, request);
    const blamed = [...new Map(issues.map(({ item }) => [itemKey(item), item])).values()];
    const organizationId = caller.organizationId ?? request.organizationId;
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
    });
  }
}

export const receiptOf = (
  { seq, decision }: Receipt,
  { dryRun }: WriteOptions,
): { success: true; seq: number; dryRun?: true; advisories?: Finding[] } => ({
  success: true,
  seq,
  ...(dryRun && { dryRun }),
  ...(decision.advisories.length > 0 && { advisories: [...decision.advisories] }),
});
