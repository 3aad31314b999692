import { useReducer } from 'react';
import type { ItemRef } from '../api/replies';
import { isSame, keyOf } from '../format';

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

export interface UnsavedText {
  text: string;
  /** The text that it was started from, which the versions in `base` had. */
  original: string;
  base: Base;
  choice?: DraftChoice;
  packageId: string;
  message: string;
}

/** Edited text by item, kept when the user opens another view or the token expires. */
export const unsaved = new Map<string, UnsavedText>();

export const unsavedKey = (ref: ItemRef, change = ''): string => `${change}/${keyOf(ref)}`;

/** The same item's text from outside a change or from another, with the name of that change. */
export function unsavedElsewhere(
  ref: ItemRef,
  change = '',
): (UnsavedText & { key: string; change: string }) | undefined {
  for (const [key, kept] of unsaved) {
    const [other = ''] = key.split('/');
    if (other !== change && key === unsavedKey(ref, other)) return { ...kept, key, change: other };
  }
  return undefined;
}

/** Whatever else is typed and not sent, by what it is for. */
const kept = new Map<string, unknown>();

/** State that outlives its view for as long as it differs from `empty`. */
export function useKept<Value>(key: string, empty: Value): [Value, (next: Value | ((value: Value) => Value)) => void] {
  const [, redraw] = useReducer((count: number) => count + 1, 0);
  const read = (): Value => (kept.has(key) ? (kept.get(key) as Value) : empty);
  const write = (next: Value | ((value: Value) => Value)): void => {
    const value = typeof next === 'function' ? (next as (value: Value) => Value)(read()) : next;
    if (isSame(value, empty)) kept.delete(key);
    else kept.set(key, value);
    redraw();
  };
  return [read(), write];
}

export const hasUnsaved = (): boolean => unsaved.size + kept.size > 0;

export function forgetUnsaved(): void {
  unsaved.clear();
  kept.clear();
}

window.addEventListener('beforeunload', (event) => {
  if (hasUnsaved()) event.preventDefault();
});
