import { lazy, type ReactNode, type Ref, Suspense, useState } from 'react';
import type { Finding } from '../api/replies';
import { Store, useStore } from '../api/store';
import type { EditorHandle } from '../code/code-editor';
import { CodeEditor } from '../code/lazy';
import type { ItemState } from '../state/use-item';
import { useCatalogNames } from '../state/names';
import type { Action } from '../state/use-action';
import { Card } from '../ui/layout';
import { Badge } from '../ui/marks';
import { Loading } from '../ui/states';
import { namesAt } from '../code/names-at';
import type { PaneProps } from '../code/pane';
import type { EditedText } from './use-edited-text';

const KEY = 'metaledger.editor';

const preferred = new Store(localStorage.getItem(KEY) ?? 'Form');
preferred.subscribe(() => localStorage.setItem(KEY, preferred.value));

const TYPES_WITH_FORMS = ['object', 'object_extension', 'dataset', 'dashboard', 'view', 'permission'];

const ItemForm = lazy(async () => ({ default: (await import('../forms/item-form')).ItemForm }));

interface Props {
  state: ItemState;
  edited: EditedText;
  action: Action;
  findings?: Finding[];
  handle: Ref<EditorHandle>;
}

/** The one text of an item, as a form or as JSON. */
export function DefinitionCard({ state, edited, action, findings, handle }: Props): ReactNode {
  const hasForm = TYPES_WITH_FORMS.includes(state.ref.type);
  const view = useStore(preferred);
  const { text, isDirty, elsewhere, bringBack } = edited;
  const onChange = (changed: string): void => {
    edited.setText(changed);
    action.reset();
  };
  const link = (label: string, onClick: () => void): ReactNode => (
    <button type="button" className="link" onClick={onClick}>
      {label}
    </button>
  );
  const aside = (
    <>
      {isDirty && <Badge tone="warning">unsaved</Badge>}
      {isDirty && link('Undo all changes', edited.reset)}
      {elsewhere &&
        link(
          `Use the text I typed ${elsewhere.change ? `in the change ${elsewhere.change}` : 'outside the change'}`,
          elsewhere.take,
        )}
      {bringBack && link('Bring back my text', bringBack)}
      {hasForm && (
        <span className="segments" role="group" aria-label="Edit as">
          {['Form', 'JSON'].map((name) => (
            <button
              key={name}
              type="button"
              className="small"
              aria-pressed={view === name}
              onClick={() => preferred.set(name)}
            >
              {name}
            </button>
          ))}
        </span>
      )}
    </>
  );
  return (
    <Card title="Definition" aside={aside}>
      {/* A save ends by closing the editor, which would lose what was typed meanwhile. */}
      <div key={edited.loaded.count} inert={action.busy}>
        {hasForm && view === 'Form' ? (
          <Suspense fallback={<Loading />}>
            <ItemForm {...{ state, text, findings, handle, onChange }} />
          </Suspense>
        ) : (
          <JsonEditor {...{ state, text, findings, handle, onChange }} />
        )}
      </div>
    </Card>
  );
}

function JsonEditor({ state: { ref, type }, text, ...rest }: PaneProps): ReactNode {
  const [start] = useState(text);
  const source = useCatalogNames();
  return (
    <CodeEditor
      label="Definition"
      text={start}
      schema={type?.schema}
      names={(path, body) => namesAt(source, ref.type, path, body)}
      {...rest}
    />
  );
}
