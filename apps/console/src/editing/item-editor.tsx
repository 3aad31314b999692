import { type ReactNode, useRef, useState } from 'react';
import type { Finding } from '../api/replies';
import type { EditorHandle } from '../code/code-editor';
import { CodeEditor, SideBySide } from '../code/lazy';
import { keyOf } from '../format';
import type { ItemState } from '../item/use-item';
import { hrefToItem, navigateAfter } from '../state/route';
import { useAction } from '../state/use-action';
import { Refused, Verdict } from '../ui/findings';
import { Checkbox, Input, PackageSelect } from '../ui/inputs';
import { Card } from '../ui/layout';
import { Badge } from '../ui/marks';
import { Notice } from '../ui/states';
import { announce } from '../ui/toast';
import { type Edit, publish, saveDraft } from './saving';
import { unsaved } from './unsaved';
import { type DryRun, useDryRun } from './use-dry-run';
import { type EditedText, useEditedText } from './use-edited-text';

export function ItemEditor({ state }: { state: ItemState }): ReactNode {
  const { ref, type, active, draft, mayPublish } = state;
  const edited = useEditedText(state);
  const { text, base, loaded, packageId, setPackageId, message, setMessage } = edited;
  const [force, setForce] = useState(false);
  const editor = useRef<EditorHandle>(null);
  const action = useAction();

  const edit: Edit = { ref, text, packageId, force };
  const dryRun = useDryRun(edit);
  const isOvertaken = edited.isOvertaken && !action.busy;
  const failure = isOvertaken ? undefined : action.error;
  const blocked = action.busy || isOvertaken || dryRun.syntaxError !== undefined;
  const reveal = (finding: Finding): void => editor.current?.reveal(finding);

  const commit = (done: string, write: () => Promise<unknown>): void =>
    action.run(() =>
      navigateAfter(async () => {
        await write();
        unsaved.delete(keyOf(ref));
        announce(done);
      }, hrefToItem(ref)),
    );
  const onSaveDraft = (): void => commit(`Saved a draft of ${ref.name}.`, () => saveDraft(edit, base, message));
  const onPublish = (): void =>
    commit(`Published ${ref.name}.`, () =>
      publish(edit, base, message, (hash) => edited.setBase({ ...base, draft: hash })),
    );

  return (
    <>
      {isOvertaken && <Conflict edited={edited} onResolved={action.reset} />}
      <div className="with-aside">
        <Card
          title="Definition"
          aside={
            edited.isDirty && (
              <>
                <Badge tone="warning">unsaved</Badge>
                <button type="button" className="link" onClick={edited.takeTheirs}>
                  Undo all changes
                </button>
              </>
            )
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
          <Card title="Save">
            <div className="padded stack">
              {!active?.packageId && !draft?.packageId && <PackageSelect value={packageId} onChange={setPackageId} />}
              <Input label="Message" placeholder="Why this change?" value={message} onChange={setMessage} />
              {(force || dryRun.live.error?.yieldsToForce || failure?.yieldsToForce) && (
                <Checkbox label="Allow a destructive or stale change (force)" checked={force} onChange={setForce} />
              )}
              <div className="row">
                <button
                  type="button"
                  className={mayPublish ? undefined : 'primary'}
                  disabled={blocked}
                  onClick={onSaveDraft}
                >
                  Save as draft
                </button>
                {mayPublish && (
                  <button
                    type="button"
                    className="primary"
                    disabled={blocked || dryRun.onlyAsDraft}
                    onClick={onPublish}
                  >
                    Publish
                  </button>
                )}
              </div>
            </div>
          </Card>
          <section className="stack" aria-label="Dry run" aria-busy={dryRun.outdated}>
            {failure ? (
              <Refused error={failure} title="Not saved" about={ref} onLocate={reveal} />
            ) : (
              <DryRunVerdict dryRun={dryRun} state={state} onLocate={reveal} />
            )}
          </section>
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
  return (
    <>
      <Verdict result={dryRun.live} about={state.ref} onLocate={onLocate} />
      {dryRun.onlyAsDraft && <Notice tone="info" title="It can still be saved as a draft" />}
    </>
  );
}

function Conflict({ edited, onResolved }: { edited: EditedText; onResolved: () => void }): ReactNode {
  const resolveBy = (choice: () => void): void => {
    choice();
    onResolved();
  };
  const choices = (
    <>
      <button type="button" onClick={() => resolveBy(edited.takeTheirs)}>
        Take their version
      </button>
      <button type="button" onClick={() => resolveBy(edited.keepMine)}>
        Keep my text
      </button>
    </>
  );
  return (
    <>
      <Notice tone="warning" title="Someone else has changed this item" actions={choices}>
        Your text is untouched. Bring over what you need, then choose which version to go on with.
      </Notice>
      <Card>
        <SideBySide labels={['Their version', 'Your text']} left={edited.stored} right={edited.text} />
      </Card>
    </>
  );
}
