import { type ReactNode, useState } from 'react';
import { type Call, withQuery } from '@metaledger/client';
import { send } from '../api/client';
import { changedNothing, inChange, NOTHING_CHANGED, withMerges } from '../api/outcomes';
import type { Json, Receipt } from '../api/replies';
import { isSame } from '../format';
import { useScope } from '../state/scope';
import { useAction } from '../state/use-action';
import { useReply } from '../state/use-reply';
import { Dialog } from './dialog';
import { Refused, Verdict } from './findings';
import { ForceChoice } from './force-choice';
import { Form, Input } from './inputs';
import { MergeChoice, MergeOutcomes } from './merge-choice';
import { OverrideChoice } from './override-choice';
import { OwnerNotice } from './owner-notice';
import { Notice } from './states';
import { announce } from './toast';
import { type Owner, ownersOf } from './whose';

export interface Command {
  title: string;
  explanation: string;
  /** The label of the button that confirms. */
  verb: string;
  /** What is announced afterwards. */
  done: string;
  call: Call<Receipt>;
  destructive?: boolean;
  /** For a command that needs a reason in place of a message: the call that gives it. */
  withReason?: (reason: string) => Call<Receipt>;
  /** Set if it changes nothing that is served, as a discard or an approval. */
  servesNothing?: boolean;
  /** While a change is chosen, the command goes into it. */
  editsChange?: boolean;
  /** In the environment, the command can merge organizations' copies. */
  canMerge?: boolean;
  forceLabel?: string;
  /** Whose items it changes, if that is not just the call's organization. It may take the dry run's reply to know. */
  owners?: (rehearsed?: Receipt) => Owner[] | undefined;
  /** Keeps the user from confirming what the server would accept. The preview says why. */
  isBarredBy?: (rehearsed: Receipt) => boolean;
  /** Shows more of the dry run's reply than its verdict. */
  preview?: (rehearsed: Receipt) => ReactNode;
  onDone?: () => void;
}

/** What a dry run shows of the items that a command reaches. */
const effectsOf = ({ edits, changes, reverted, organizations, access }: Json = {}): unknown => ({
  edits,
  changes,
  reverted,
  organizations,
  access,
});

/** Sends the command as a dry run first, so that the user sees the result before confirming. */
export function CommandDialog({
  command,
  onClose,
  children,
}: {
  command: Command;
  onClose: () => void;
  children?: ReactNode;
}): ReactNode {
  const [message, setMessage] = useState('');
  const [force, setForce] = useState(false);
  const [merges, setMerges] = useState(false);
  const [override, setOverride] = useState(false);
  const [hasMoved, setMoved] = useState(false);
  const { change: chosen, may } = useScope();
  const change = command.editsChange ? chosen : undefined;
  const goesLive = !command.servesNothing && change === undefined;
  const isShared = goesLive && command.call.organization === undefined;
  const offersMerge = command.canMerge && isShared && may('merge-organizations');
  const call = withQuery(command.call, { force, change, organizations: offersMerge && merges && 'merge' });
  const verdict = useReply(withQuery(call, { dryRun: true }), { fixed: true });
  const action = useAction();
  const [sent, setSent] = useState<string>();
  const failure = sent === JSON.stringify(call) ? action.error : undefined;
  const ownersIn = (receipt?: Receipt): Owner[] | undefined => {
    const owners = command.owners ? command.owners(receipt) : [];
    return owners && [...(owners.length > 0 ? owners : [call.organization]), ...ownersOf(receipt?.organizations ?? [])];
  };
  const owners = ownersIn(verdict.data);
  const isReady = verdict.data !== undefined && !command.isBarredBy?.(verdict.data) && !action.busy;
  const confirm = async (): Promise<void> => {
    setSent(JSON.stringify(call));
    // Others may have saved something since the preview that the command would now touch too.
    const isAsShown = isSame(effectsOf(await send(withQuery(call, { dryRun: true }))), effectsOf(verdict.data));
    if (!isAsShown) await verdict.reloaded();
    setMoved(!isAsShown);
    if (!isAsShown) return;
    const receipt = await send(command.withReason?.(message) ?? withQuery(call, { message, override }));
    announce(
      changedNothing(receipt) ? NOTHING_CHANGED : withMerges(inChange(command.done, change), receipt),
      ownersIn(receipt) ?? [],
      goesLive,
    );
    onClose();
    command.onDone?.();
  };
  return (
    <Dialog title={command.title} onClose={onClose}>
      <Form onSubmit={() => action.run(confirm)}>
        <p className="muted">{command.explanation}</p>
        {owners && <OwnerNotice owners={owners} goesLive={goesLive} />}
        {change !== undefined && <Notice tone="info" title={`This goes into the change ${change}, and nothing live`} />}
        {children}
        {hasMoved && (
          <Notice tone="warning" title="Nothing was done, because the catalog has changed">
            This is what would happen now. Confirm it again if you still mean it.
          </Notice>
        )}
        {failure ? <Refused error={failure} /> : <Verdict result={verdict} />}
        {verdict.data && command.preview?.(verdict.data)}
        {offersMerge && <MergeChoice checked={merges} onChange={setMerges} />}
        <MergeOutcomes rehearsed={verdict.data} />
        <ForceChoice
          refusal={[failure ?? verdict.error].find((error) => error?.yieldsToForce)}
          label={command.forceLabel ?? 'Overwrite what has changed since (force)'}
          checked={force}
          onChange={setForce}
        />
        {isShared && (command.canMerge ?? command.editsChange) && (
          <OverrideChoice checked={override} onChange={setOverride} />
        )}
        {command.withReason ? (
          <Input
            label="Reason"
            hint="It stays in the log for good, so do not quote what you erase."
            required
            value={message}
            onChange={setMessage}
          />
        ) : (
          <Input
            label="Message"
            hint={`${override ? '' : 'Optional. '}It stays in the log.`}
            required={override}
            value={message}
            onChange={setMessage}
          />
        )}
        <div className="row end">
          <button type="button" onClick={onClose}>
            Cancel
          </button>
          <button className={command.destructive ? 'danger' : 'primary'} disabled={!isReady}>
            {command.verb}
          </button>
        </div>
      </Form>
    </Dialog>
  );
}

export function CommandButton({
  label,
  className,
  disabled,
  hidden,
  ...command
}: Command & { label: string; className?: string; disabled?: boolean; hidden?: boolean }): ReactNode {
  // The command is kept as it was at the click. A later commit then causes a conflict, and is not overwritten.
  const [opened, setOpened] = useState<Command>();
  return (
    <>
      {!hidden && (
        <button type="button" className={className} disabled={disabled} onClick={() => setOpened(command)}>
          {label}
        </button>
      )}
      {opened && <CommandDialog command={opened} onClose={() => setOpened(undefined)} />}
    </>
  );
}
