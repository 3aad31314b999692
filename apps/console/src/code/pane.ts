import type { Ref } from 'react';
import type { Finding } from '../api/replies';
import type { EditorHandle } from './code-editor';
import type { ItemState } from '../state/use-item';

/** What the form and the JSON editor are both given. */
export interface PaneProps {
  state: ItemState;
  text: string;
  /** Absent while the findings of newer text are awaited. */
  findings?: Finding[];
  handle: Ref<EditorHandle>;
  onChange: (text: string) => void;
}
