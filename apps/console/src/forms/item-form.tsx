import { type ReactNode, useEffect, useImperativeHandle, useMemo, useRef, useState } from 'react';
import type { PaneProps } from '../code/pane';
import type { TextEdit } from '../code/text-edits';
import { syntaxErrorIn } from '../code/syntax';
import { isJson } from '../format';
import { Notice } from '../ui/states';
import { DashboardForm } from './dashboard-form';
import { DatasetForm } from './dataset-form';
import { FormContext, isWithin } from './document';
import { ExtensionForm, ObjectForm } from './object-form';
import { PermissionForm } from './permission-form';
import { ViewForm } from './view-form';

const FORMS: Partial<Record<string, () => ReactNode>> = {
  object: ObjectForm,
  object_extension: ExtensionForm,
  dataset: DatasetForm,
  dashboard: DashboardForm,
  view: ViewForm,
  permission: PermissionForm,
};

/** A form over the editor's text. It changes only the keys that it shows. */
export function ItemForm({ state, text, findings, handle, onChange }: PaneProps): ReactNode {
  const body = useMemo(() => (syntaxErrorIn(text) === undefined ? (JSON.parse(text) as unknown) : undefined), [text]);
  // The findings of older text stay until the next are known, so that they do not flicker as the user types.
  const [shown, setShown] = useState(findings ?? []);
  if (findings && findings !== shown) setShown(findings);
  const [wanted, setWanted] = useState<{ path: string }>();
  const [isStuck, setStuck] = useState(false);
  const root = useRef<HTMLDivElement>(null);
  useImperativeHandle(handle, () => ({ reveal: ({ path }) => setWanted({ path }) }));
  useEffect(() => {
    const places = [...(root.current?.querySelectorAll<HTMLElement>('[data-path]') ?? [])];
    const nearest = places.findLast(({ dataset }) => wanted && isWithin(wanted.path, [dataset.path ?? '']));
    nearest?.querySelector<HTMLElement>('input, select, textarea, button')?.focus();
  }, [wanted]);

  const Parts = FORMS[state.ref.type];
  if (!Parts || !isJson(body))
    return (
      <Notice tone="warning" title="The form needs valid JSON">
        Mend the text under JSON, or undo all changes.
      </Notice>
    );
  const edit = (...edits: TextEdit[]): void => {
    try {
      onChange(edits.reduce((edited, next) => next(edited), text));
      setStuck(false);
    } catch {
      setStuck(true);
    }
  };
  return (
    <FormContext
      value={{
        body,
        served: state.active?.item,
        organization: state.ref.organizationId,
        schema: state.type?.schema,
        findings: shown,
        wanted,
        edit,
      }}
    >
      {isStuck && (
        <Notice tone="error" title="The form cannot change that part">
          It has another shape than the form expects. Mend it under JSON.
        </Notice>
      )}
      <div ref={root} className="padded form-grid">
        <Parts />
      </div>
    </FormContext>
  );
}
