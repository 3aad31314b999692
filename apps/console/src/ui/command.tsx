import { type ReactNode, useState } from 'react';
import { type Call, withQuery } from '@metaledger/client';
import { send } from '../api/client';
import { changedNothing, inChange, NOTHING_CHANGED, withMerges } from '../api/outcomes';
import type { Receipt } from '../api/replies';
import { MergeChoice, MergeOutcomes } from './merge-choice';
import { OwnerNotice } from './owner-notice';
import { type Owner, ownersOf } from './whose';
import { useScope } from '../state/scope';
import { useAction } from '../state/use-action';
import { useReply } from '../state/use-reply';
import { Dialog } from './dialog';
import { Refused, Verdict } from './findings';
import { ForceChoice } from './force-choice';
import { Form, Input } from './inputs';
import { Notice } from './states';
import { announce } from './toast';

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
  const { change: chosen, may } = useScope();
  const change = command.editsChange ? chosen : undefined;
  const offersMerge =
    command.canMerge && (command.call.organization ?? change) === undefined && may('merge-organizations');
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
    const receipt = await send(command.withReason?.(message) ?? withQuery(call, { message }));
    announce(
      changedNothing(receipt) ? NOTHING_CHANGED : withMerges(inChange(command.done, change), receipt),
      ownersIn(receipt) ?? [],
    );
    onClose();
    command.onDone?.();
  };
  return (
    <Dialog title={command.title} onClose={onClose}>
      <Form onSubmit={() => action.run(confirm)}>
        <p className="muted">{command.explanation}</p>
        {owners && <OwnerNotice owners={owners} />}
        {change !== undefined && <Notice tone="info" title={`This goes into the change ${change}, and nothing live`} />}
        {children}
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
        {command.withReason ? (
          <Input
            label="Reason"
            hint="It stays in the log for good, so do not quote what you erase."
            required
            value={message}
            onChange={setMessage}
          />
        ) : (
          <Input label="Message" hint="Optional. It stays in the log." value={message} onChange={setMessage} />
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
  ...command
}: Command & { label: string; className?: string; disabled?: boolean }): ReactNode {
  // The command is kept as it was at the click. A later commit then causes a conflict, and is not overwritten.
  const [opened, setOpened] = useState<Command>();
  return (
    <>
      <button type="button" className={className} disabled={disabled} onClick={() => setOpened(command)}>
        {label}
      </button>
      {opened && <CommandDialog command={opened} onClose={() => setOpened(undefined)} />}
    </>
  );
}
