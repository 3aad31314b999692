import { type ReactNode, useRef, useState } from 'react';
import { ApiError } from '../api/errors';
import type { Finding } from '../api/replies';
import type { EditorHandle } from '../code/code-editor';
import { FigurePreview, useHasFigures } from '../figures/item-figures';
import type { ItemState } from '../state/use-item';
import { hrefToItem, navigateAfter } from '../state/route';
import { useScope } from '../state/scope';
import { useAction } from '../state/use-action';
import { Refused, Verdict, WaitsForDrafts } from '../ui/findings';
import { MergeOutcomes } from '../ui/merge-choice';
import { Notice } from '../ui/states';
import { announce } from '../ui/toast';
import { EditConflict } from './conflict';
import { DefinitionCard } from './definition-card';
import { DraftNotice } from './draft-notice';
import { SavePanel } from './save-panel';
import { type Edit, publish, type Saving } from './saving';
import { syntaxErrorIn } from '../code/syntax';
import { type DryRun, useDryRun } from './use-dry-run';
import { useEditedText } from './use-edited-text';

const NO_FINDINGS: Finding[] = [];

export function ItemEditor({ state, onStale }: { state: ItemState; onStale: () => void }): ReactNode {
  const { ref, active } = state;
  const { change } = useScope();
  const edited = useEditedText(state);
  const { text, base, message, continued: draft } = edited;
  const [force, setForce] = useState(false);
  const [merges, setMerges] = useState(false);
  const editor = useRef<EditorHandle>(null);
  const action = useAction();
  const hasFigures = useHasFigures(ref.type);
  const [override, setOverride] = useState(false);
  const packageId = edited.packageId || draft?.packageId;
  const holder = (draft ?? active)?.packageId;
  const move =
    packageId !== undefined && [holder, active?.packageId].some((one) => one !== undefined && one !== packageId);
  const edit: Edit = {
    ref,
    text,
    packageId,
    move,
    force,
    merges,
    override,
    change,
    continuesDraft: draft !== undefined,
  };
  const dryRun = useDryRun(edit);
  const failure = edited.isOvertaken || edited.hasLanded ? undefined : action.error;
  const reveal = (finding: Finding): void => editor.current?.reveal(finding);

  const save = async (saving: Saving, signal: AbortSignal): Promise<void> => {
    // The dry run may still be on older text.
    const fault = syntaxErrorIn(text);
    if (fault !== undefined) throw new ApiError('INVALID_REQUEST', fault);
    edited.markSent();
    const done = await saving(edit, base, message, signal).catch((error: unknown) => {
      onStale();
      throw error;
    });
    edited.forget();
    announce(done, [ref.organizationId], saving === publish);
  };
  const onSave = (saving: Saving): void =>
    action.run((signal) => navigateAfter(() => save(saving, signal), hrefToItem(ref)));

  return (
    <>
      {edited.isOvertaken && !action.busy && <EditConflict state={state} edited={edited} onResolved={action.reset} />}
      {edited.hasLanded && !action.busy && (
        <Notice tone="ok" title="Your save went through, though its answer was lost" />
      )}
      {!edited.isOvertaken && !active && state.renamedTo !== undefined && (
        <Notice tone="warning" title={`The item of this name was renamed to ${state.renamedTo}`}>
          Saving here makes another.{' '}
          <a href={hrefToItem({ ...ref, name: state.renamedTo }, 'edit')}>Edit {state.renamedTo}</a> instead.
        </Notice>
      )}
      {!edited.isOvertaken && <DraftNotice edited={edited} isServed={active !== undefined} />}
      <div className={hasFigures ? 'halves with-preview' : 'with-aside'}>
        <DefinitionCard
          {...{ state, edited, action }}
          findings={edited.isOvertaken ? NO_FINDINGS : dryRun.marks}
          handle={editor}
        />
        <div className="stack">
          <SavePanel
            {...{ state, edited, dryRun, action, force, merges, override, onSave }}
            onOverride={setOverride}
            onForce={setForce}
            onMerge={setMerges}
          />
          <section className="stack" aria-label="Dry run" aria-busy={dryRun.outdated}>
            {failure ? (
              <Refused error={failure} title="Not saved" about={ref} onLocate={reveal} />
            ) : (
              !edited.isOvertaken && <DryRunVerdict dryRun={dryRun} state={state} onLocate={reveal} />
            )}
          </section>
          {hasFigures && <FigurePreview type={ref.type} text={text} />}
        </div>
      </div>
    </>
  );
}

function DryRunVerdict({
  dryRun,
  state,
  onLocate,
}: {
  dryRun: DryRun;
  state: ItemState;
  onLocate: (finding: Finding) => void;
}): ReactNode {
  if (dryRun.syntaxError !== undefined) {
    return (
      <Notice tone="error" title="Not valid JSON">
        {dryRun.syntaxError}
      </Notice>
    );
  }
  if (dryRun.usesDrafts) return <WaitsForDrafts />;
  return (
    <>
      <Verdict result={dryRun.live} about={state.ref} onLocate={onLocate} />
      <MergeOutcomes rehearsed={dryRun.live.data} />
      {dryRun.onlyAsDraft && <Notice tone="info" title="It can still be saved as a draft" />}
    </>
  );
}
