import type { ItemRef } from '../api/replies';
import { keyOf } from '../format';

/** What a save expects to replace, by hash. */
export interface Base {
  active?: string;
  draft?: string;
}

/** Whether the user has chosen to continue one version of a draft, or to pass it over. */
export interface DraftChoice {
  version: string;
  continues: boolean;
}

/** Edited text by item, kept when the user opens another view or the token expires. */
export const unsaved = new Map<
  string,
  { text: string; base: Base; choice?: DraftChoice; packageId: string; message: string }
>();

export const unsavedKey = (ref: ItemRef, change = ''): string => `${change}/${keyOf(ref)}`;

/** Comments that are typed and not sent, by change. */
export const unsentComments = new Map<string, string>();

export function forgetUnsaved(): void {
  unsaved.clear();
  unsentComments.clear();
}

window.addEventListener('beforeunload', (event) => {
  if (unsaved.size + unsentComments.size > 0) event.preventDefault();
});
