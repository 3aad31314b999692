import { autocompletion, closeBrackets, closeBracketsKeymap, type CompletionSource } from '@codemirror/autocomplete';
import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
import { bracketMatching, indentOnInput } from '@codemirror/language';
import { lintGutter, lintKeymap, setDiagnostics } from '@codemirror/lint';
import { EditorState, type Extension } from '@codemirror/state';
import { EditorView, keymap } from '@codemirror/view';
import { type ReactNode, type Ref, useEffect, useImperativeHandle, useRef } from 'react';
import type { Finding, JsonSchema } from '../api/replies';
import { jsonView } from './appearance';
import { completeFrom, type NameSource } from './completion';
import { diagnosticsFor, spanOf, type Spot } from './locate';
import { typingOver } from './typing-over';

export interface EditorHandle {
  /** Selects what a finding is about. */
  reveal: (spot: Spot) => void;
}

export interface CodeEditorProps {
  label: string;
  /** The text to start from. A new value replaces what was typed. */
  text: string;
  /** Absent while the findings of newer text are awaited. The marks then stay, and move with the edits. */
  findings?: readonly Finding[];
  schema?: JsonSchema;
  names?: NameSource;
  /** Without it the text is read-only. */
  onChange?: (text: string) => void;
  handle?: Ref<EditorHandle>;
}

/** Tab is left unbound, so that a keyboard can leave the editor. */
const editing = (completion: CompletionSource, onChange: (text: string) => void): Extension => [
  history(),
  typingOver,
  indentOnInput(),
  closeBrackets(),
  bracketMatching(),
  autocompletion({ override: [completion], icons: false }),
  keymap.of([...closeBracketsKeymap, ...defaultKeymap, ...historyKeymap, ...lintKeymap]),
  EditorView.updateListener.of(({ docChanged, state }) => {
    if (docChanged) onChange(state.doc.toString());
  }),
];

export function CodeEditor({ label, text, findings, schema, names, onChange, handle }: CodeEditorProps): ReactNode {
  const host = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);
  const latest = useRef({ onChange, schema, names });
  const editable = onChange !== undefined;
  useEffect(() => {
    latest.current = { onChange, schema, names };
  });

  useEffect(() => {
    const behaviour = editable
      ? editing(
          (context) => completeFrom(latest.current.schema ?? {}, latest.current.names)(context),
          (changed) => latest.current.onChange?.(changed),
        )
      : EditorState.readOnly.of(true);
    const editor = new EditorView({
      parent: host.current ?? undefined,
      doc: text,
      extensions: [jsonView(label), lintGutter(), behaviour],
    });
    view.current = editor;
    return () => editor.destroy();
  }, [label, text, editable]);

  useEffect(() => {
    const editor = view.current;
    if (editor && findings)
      editor.dispatch(setDiagnostics(editor.state, diagnosticsFor(editor.state.doc.toString(), findings)));
  }, [text, findings]);

  useImperativeHandle(handle, () => ({
    reveal: (spot) => {
      const editor = view.current;
      if (!editor) return;
      const { from, to } = spanOf(editor.state.doc.toString(), spot);
      editor.dispatch({
        selection: { anchor: from, head: to },
        effects: EditorView.scrollIntoView(from, { y: 'center' }),
      });
      editor.focus();
    },
  }));

  return <div ref={host} className={editable ? 'editor' : undefined} />;
}
