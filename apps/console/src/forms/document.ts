import { createContext, use, useState } from 'react';
import type { Finding, Json, JsonSchema } from '../api/replies';
import { type At, setAt, type TextEdit, valueAt } from '../code/text-edits';
import { words } from '../format';
import type { Option } from '../state/names';

/** The text in the editor, as a form reads and changes it. */
export interface FormDocument {
  body: Json;
  /** What is served now, which tells a rename from a new name. */
  served?: Json;
  /** The one that a save goes to. */
  organization?: string;
  schema?: JsonSchema;
  findings: readonly Finding[];
  /** The place that the user has asked to see. It is a new object each time. */
  wanted?: { path: string };
  edit: (...edits: TextEdit[]) => void;
}

export const FormContext = createContext<FormDocument>({ body: {}, findings: [], edit: () => undefined });

export const useForm = (): FormDocument => use(FormContext);

export const isWithin = (path: string, at: At): boolean => `${path}.`.startsWith(`${at.join('.')}.`);

/** One place of the text: its value, what is wrong there, and how to set it. An empty text removes the key. */
export function usePlace(at: At): { value: unknown; faults: string[]; set: (value: unknown) => void } {
  const { body, findings, edit } = useForm();
  return {
    value: valueAt(body, at),
    faults: findings.filter(({ path }) => isWithin(path, at)).map(({ message }) => message),
    set: (value) => edit(setAt(at, value === '' ? undefined : value)),
  };
}

/** The values that the type's schema allows under a key of a part. */
export function useAllowed(...steps: string[]): Option[] {
  const inner = (schema: JsonSchema | undefined, step: string): JsonSchema | undefined => {
    const found = schema?.properties?.[step];
    return (
      found?.items ??
      (typeof found?.additionalProperties === 'object' && !found.properties ? found.additionalProperties : found)
    );
  };
  return (steps.reduce(inner, useForm().schema)?.enum ?? []).map((value) => [String(value), words(String(value))]);
}

/**
 * For the keys of a part that a choice makes useless. Arrow keys choose each option on their way, so what one choice
 * drops must come back with the next. `shelf` keeps apart the values that belong to different choices.
 */
export function useSetAside(
  part: At,
): Record<'drop' | 'restore', (keys: readonly string[], shelf?: string) => TextEdit[]> {
  const { body } = useForm();
  const [kept] = useState(() => new Map<string, unknown>());
  return {
    drop: (keys, shelf = '') =>
      keys.map((key) => {
        const at = [...part, key];
        kept.set(`${shelf} ${at.join('.')}`, valueAt(body, at));
        return setAt(at, undefined);
      }),
    restore: (keys, shelf = '') =>
      keys.flatMap((key) => {
        const value = kept.get(`${shelf} ${[...part, key].join('.')}`);
        return value === undefined ? [] : setAt([...part, key], value);
      }),
  };
}

/** The edits for a change of kind, where each kind has its own keys. */
export function useKindChange(
  part: At,
  keysOf: (kind: string) => readonly string[],
): (from: string, to: string) => TextEdit[] {
  const { drop, restore } = useSetAside(part);
  const only = (kind: string, other: string): string[] => keysOf(kind).filter((key) => !keysOf(other).includes(key));
  return (from, to) => [...drop(only(from, to)), ...restore(only(to, from))];
}
