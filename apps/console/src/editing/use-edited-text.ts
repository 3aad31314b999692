import { useEffect, useState } from 'react';
import type { Json } from '../api/replies';
import { isSame, sourceOf } from '../format';
import type { ItemState } from '../item/use-item';
import { useScope } from '../state/scope';
import { templateFor } from './template';
import { type Base, unsaved, unsavedKey } from './unsaved';

export interface EditedText {
  text: string;
  setText: (text: string) => void;
  base: Base;
  /** Notes that the text is on its way, so that it is known again if its reply is lost. */
  markSent: () => void;
  /** The server has the text that was last sent. */
  hasLanded: boolean;
  packageId: string;
  setPackageId: (packageId: string) => void;
  message: string;
  setMessage: (message: string) => void;
  /** What the editor was last loaded with. The count tells two loads of the same text apart. */
  loaded: { text: string; count: number };
  /** What has changed on the server since the text was started: the served body, the draft, or both. */
  theirs: { label: string; text: string }[];
  isDirty: boolean;
  /** Someone else has changed the item since the text was started. */
  isOvertaken: boolean;
  /** Keeps the text, and lets it replace what the server holds now. */
  keepMine: () => void;
  /** Replaces the text, with what the server holds unless another is given. */
  replace: (text?: string) => void;
  /** Brings back the texts that were replaced, one at a time and the last one first. */
  bringBack?: () => void;
  /** Inside a change, takes the unsaved text that was typed outside it. */
  takeOver?: () => void;
}

export function useEditedText({ ref, type, active, draft }: ItemState): EditedText {
  const { change } = useScope();
  const key = unsavedKey(ref, change);
  const stored = sourceOf((draft ?? active)?.item ?? templateFor(ref, type?.schema));
  const current: Base = { active: active?.version, draft: draft?.version };
  const [original, setOriginal] = useState(stored);
  const [loaded, setLoaded] = useState({ text: unsaved.get(key)?.text ?? stored, count: 0 });
  const [text, setText] = useState(loaded.text);
  const [base, setBase] = useState(unsaved.get(key)?.base ?? current);
  const [packageId, setPackageId] = useState(unsaved.get(key)?.packageId ?? '');
  const [message, setMessage] = useState(unsaved.get(key)?.message ?? '');
  const [sent, setSent] = useState<string>();
  const [replaced, setReplaced] = useState<readonly string[]>([]);
  const isDirty = text !== original;
  const changed = [
    { label: 'Their version', hasChanged: base.active !== current.active, text: sourceOf(active?.item) },
    { label: 'Their draft', hasChanged: base.draft !== current.draft, text: sourceOf((draft ?? active)?.item) },
  ].filter(({ hasChanged }) => hasChanged);
  const isOwn = (found: string): boolean =>
    sent !== undefined && found !== '' && isSame(JSON.parse(found), { name: ref.name, ...(JSON.parse(sent) as Json) });
  const theirs = changed.filter((version) => !isOwn(version.text));

  useEffect(() => {
    if (isDirty) unsaved.set(key, { text, base, packageId, message });
    else unsaved.delete(key);
  }, [key, isDirty, text, base, packageId, message]);

  const load = (given: string): void => {
    setText(given);
    setLoaded({ text: given, count: loaded.count + 1 });
  };
  const keepMine = (): void => {
    setBase(current);
    setOriginal(stored);
  };
  const replace = (given = stored): void => {
    keepMine();
    if (isDirty) setReplaced([...replaced.filter((other) => other !== text), text]);
    load(given);
  };
  const outside = change === undefined ? undefined : unsaved.get(unsavedKey(ref));
  return {
    text,
    setText,
    base: theirs.length > 0 ? base : current,
    markSent: () => setSent(text),
    hasLanded: theirs.length < changed.length,
    packageId,
    setPackageId,
    message,
    setMessage,
    loaded,
    theirs,
    isDirty,
    isOvertaken: theirs.length > 0,
    keepMine,
    replace,
    bringBack:
      replaced.length === 0
        ? undefined
        : () => {
            setReplaced([...(text === stored ? [] : [text]), ...replaced.slice(0, -1)]);
            load(replaced.at(-1) ?? text);
          },
    takeOver:
      outside &&
      (() => {
        unsaved.delete(unsavedKey(ref));
        replace(outside.text);
      }),
  };
}
