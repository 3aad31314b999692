import { type ReactNode, useState } from 'react';
import { api } from '@metaledger/client';
import { RefreshDraft } from '../item/refresh-draft';
import type { ItemState } from '../state/use-item';
import { useNeedsApproval } from '../state/lookups';
import { hrefTo, hrefToItem } from '../state/route';
import { useScope } from '../state/scope';
import type { Action } from '../state/use-action';
import { useReply } from '../state/use-reply';
import { ForceChoice } from '../ui/force-choice';
import { Checkbox, Input, PackageSelect } from '../ui/inputs';
import { Card } from '../ui/layout';
import { MergeChoice } from '../ui/merge-choice';
import { OverrideChoice } from '../ui/override-choice';
import { OwnerNotice } from '../ui/owner-notice';
import { Notice } from '../ui/states';
import { publish, saveDraft, saveToChange, type Saving } from './saving';
import type { DryRun } from './use-dry-run';
import type { EditedText } from './use-edited-text';

interface SavePanelProps {
  state: ItemState;
  edited: EditedText;
  dryRun: DryRun;
  action: Action;
  force: boolean;
  onForce: (force: boolean) => void;
  merges: boolean;
  onMerge: (merges: boolean) => void;
  override: boolean;
  onOverride: (override: boolean) => void;
  onSave: (saving: Saving) => void;
}

export function SavePanel(props: SavePanelProps): ReactNode {
  const { state, edited, dryRun, action, force, onForce, merges, onMerge, override, onOverride, onSave } = props;
  const { ref, active, mayPublish } = state;
  const { continued: draft, passedOver } = edited;
  const { change, may } = useScope();
  const needsApproval = useNeedsApproval(ref.organizationId) && change === undefined;
  const packageId = draft?.packageId ?? active?.packageId;
  const isStale = useIsDraftStale({ ...state, draft });
  // The permission is for the version that was served when it was given.
  const [overwritten, setOverwritten] = useState<string>();
  const overwrites = overwritten === (active?.version ?? '');
  const [replaced, setReplaced] = useState<string>();
  const sparesDraft = passedOver !== undefined && replaced !== passedOver.version;
  const lacksApproval = needsApproval && !(override && edited.message.trim() !== '');
  const blocked = action.busy || edited.isOvertaken || dryRun.syntaxError !== undefined;
  const button = (label: string, saving: Saving, isMain: boolean, isBarred = false): ReactNode => (
    <button
      type="button"
      className={isMain ? 'primary' : undefined}
      disabled={blocked || isBarred}
      onClick={() => onSave(saving)}
    >
      {label}
    </button>
  );
  return (
    <Card title="Save">
      <div className="padded stack">
        <OwnerNotice owners={[ref.organizationId]} goesLive={mayPublish && change === undefined} />
        <PackageSelect
          hasOne={packageId !== undefined}
          value={edited.packageId || (packageId ?? '')}
          onChange={edited.setPackageId}
        />
        <Input label="Message" placeholder="Why this change?" value={edited.message} onChange={edited.setMessage} />
        <ForceChoice
          refusal={[dryRun.live.error, action.error].find((error) => error?.yieldsToForce)}
          label="Allow the destructive change (force)"
          checked={force}
          onChange={onForce}
        />
        {(ref.organizationId ?? change) === undefined && mayPublish && may('merge-organizations') && (
          <MergeChoice checked={merges} onChange={onMerge} />
        )}
        {isStale && (
          <>
            <Checkbox
              label="Overwrite what was published after this draft was started"
              checked={overwrites}
              onChange={(checked) => setOverwritten(checked ? (active?.version ?? '') : undefined)}
            />
            <a href={hrefToItem(ref, 'source')}>Compare the draft with what is served</a>{' '}
          </>
        )}
        {draft && !edited.isDirty && <RefreshDraft item={ref} draft={draft} />}
        {passedOver && (
          <Checkbox
            label={`Let "Save as draft" replace the draft by ${passedOver.draftedBy}`}
            checked={!sparesDraft}
            onChange={(checked) => setReplaced(checked ? passedOver.version : undefined)}
          />
        )}
        {needsApproval && (
          <Notice tone="info" title="This catalog needs approvals">
            Make the edit inside <a href={hrefTo(['changes'])}>a change</a>.
          </Notice>
        )}
        {needsApproval && <OverrideChoice checked={override} onChange={onOverride} />}
        {edited.isOvertaken && !action.busy && (
          <Notice
            tone="warning"
            title="The item is no longer as you found it"
            actions={
              <button type="button" onClick={() => scrollTo(0, 0)}>
                Show the choices
              </button>
            }
          />
        )}
        <div className="row">
          {change === undefined
            ? button('Save as draft', saveDraft, !mayPublish, sparesDraft)
            : button('Save to the change', saveToChange, true)}
          {change === undefined &&
            mayPublish &&
            button('Publish', publish, true, dryRun.onlyAsDraft || lacksApproval || (isStale !== false && !overwrites))}
          {action.busy && (
            <button type="button" className="link" onClick={action.stop}>
              Stop waiting
            </button>
          )}
        </div>
      </div>
    </Card>
  );
}

/** Undefined until the server has said. */
function useIsDraftStale({ ref, draft, mayPublish }: ItemState): boolean | undefined {
  const options = { path: ref, query: { dryRun: true }, organization: ref.organizationId };
  const { data, error } = useReply(mayPublish && draft && api.post('/meta/{type}/{name}/publish', options));
  if (mayPublish && draft && !data && !error) return undefined;
  return error?.findings.some(({ rule }) => rule === 'draft-stale') ?? false;
}
