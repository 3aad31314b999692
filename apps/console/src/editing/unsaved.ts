import type { ItemRef } from '../api/replies';
import { keyOf } from '../format';

/** What a save expects to replace, by hash. */
export interface Base {
  active?: string;
  draft?: string;
}

/** Edited text by item, kept when the user opens another view or the token expires. */
export const unsaved = new Map<string, { text: string; base: Base; packageId: string; message: string }>();

export const unsavedKey = (ref: ItemRef, change = ''): string => `${change}/${keyOf(ref)}`;

window.addEventListener('beforeunload', (event) => {
  if (unsaved.size > 0) event.preventDefault();
});
