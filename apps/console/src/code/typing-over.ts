import type { Transaction } from '@codemirror/state';
import { EditorView } from '@codemirror/view';

/**
 * Typing over a selection bypasses the browser's own editing. Chromium would carry the old text's colours over in a
 * style attribute, which the content security policy reports as a violation.
 */
export const typingOver = EditorView.domEventHandlers({
  beforeinput: ({ inputType, data: text }, view) => {
    const { state } = view;
    const { from, to, empty } = state.selection.main;
    if (inputType !== 'insertText' || text === null || empty) return false;
    const insertion = (): Transaction =>
      state.update(state.replaceSelection(text), { userEvent: 'input.type', scrollIntoView: true });
    const isHandled = state.facet(EditorView.inputHandler).some((handle) => handle(view, from, to, text, insertion));
    if (!isHandled) view.dispatch(insertion());
    return true;
  },
});
