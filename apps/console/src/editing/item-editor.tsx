import { type ReactNode, useRef, useState } from 'react';
import { ApiError } from '../api/errors';
import type { Finding } from '../api/replies';
import type { EditorHandle } from '../code/code-editor';
import { CodeEditor } from '../code/lazy';
import { FigurePreview, useHasFigures } from '../figures/item-figures';
import type { ItemState } from '../item/use-item';
import { MergeOutcomes } from '../ui/merge-choice';
import { hrefToItem, navigateAfter } from '../state/route';
import { useScope } from '../state/scope';
import { useAction } from '../state/use-action';
import { Refused, Verdict, WaitsForDrafts } from '../ui/findings';
import { Card } from '../ui/layout';
import { Badge } from '../ui/marks';
import { Notice } from '../ui/states';
import { announce } from '../ui/toast';
import { EditConflict } from './conflict';
import { DraftNotice } from './draft-notice';
import { SavePanel } from './save-panel';
import type { Edit, Saving } from './saving';
import { unsaved, unsavedKey } from './unsaved';
import { type DryRun, syntaxErrorIn, useDryRun } from './use-dry-run';
import { useEditedText } from './use-edited-text';

export function ItemEditor({ state, onStale }: { state: ItemState; onStale: () => void }): ReactNode {
  const { ref, type, active } = state;
  const { change } = useScope();
  const edited = useEditedText(state);
  const { text, base, loaded, message, continued: draft } = edited;
  const [force, setForce] = useState(false);
  const [merges, setMerges] = useState(false);
  const editor = useRef<EditorHandle>(null);
  const action = useAction();
  const hasFigures = useHasFigures(ref.type);
  const move = draft?.packageId !== undefined && draft.packageId !== active?.packageId;
  const edit: Edit = {
    ref,
    text,
    packageId: draft?.packageId ?? edited.packageId,
    move,
    force,
    merges,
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
    unsaved.delete(unsavedKey(ref, change));
    announce(done, [ref.organizationId]);
  };
  const onSave = (saving: Saving): void =>
    action.run((signal) => navigateAfter(() => save(saving, signal), hrefToItem(ref)));

  return (
    <>
      {edited.isOvertaken && !action.busy && <EditConflict edited={edited} onResolved={action.reset} />}
      {edited.hasLanded && !action.busy && (
        <Notice tone="ok" title="Your save went through, though its answer was lost" />
      )}
      {!edited.isOvertaken && <DraftNotice edited={edited} isServed={active !== undefined} />}
      <div className={hasFigures ? 'halves with-preview' : 'with-aside'}>
        <Card
          title="Definition"
          aside={
            <>
              {edited.isDirty && <Badge tone="warning">unsaved</Badge>}
              {edited.isDirty && (
                <button type="button" className="link" onClick={edited.reset}>
                  Undo all changes
                </button>
              )}
              {edited.takeOver && (
                <button type="button" className="link" onClick={edited.takeOver}>
                  Use the text I typed outside the change
                </button>
              )}
              {edited.bringBack && (
                <button type="button" className="link" onClick={edited.bringBack}>
                  Bring back my text
                </button>
              )}
            </>
          }
        >
          {/* A save ends by closing the editor, which would lose what was typed meanwhile. */}
          <div inert={action.busy}>
            <CodeEditor
              key={loaded.count}
              handle={editor}
              label="Definition"
              text={loaded.text}
              schema={type?.schema}
              findings={dryRun.marks}
              onChange={(changed) => {
                edited.setText(changed);
                action.reset();
              }}
            />
          </div>
        </Card>
        <div className="stack">
          <SavePanel
            {...{ state, edited, dryRun, action, force, merges, onSave }}
            onForce={setForce}
            onMerge={setMerges}
          />
          <section className="stack" aria-label="Dry run" aria-busy={dryRun.outdated}>
            {failure ? (
              <Refused error={failure} title="Not saved" about={ref} onLocate={reveal} />
            ) : (
              <DryRunVerdict dryRun={dryRun} state={state} onLocate={reveal} />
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
