import { useEffect, useState } from 'react';
import { keyOf, sourceOf } from '../format';
import type { ItemState } from '../item/use-item';
import { templateFor } from './template';
import { type Base, unsaved } from './unsaved';

export interface EditedText {
  text: string;
  setText: (text: string) => void;
  base: Base;
  setBase: (base: Base) => void;
  packageId: string;
  setPackageId: (packageId: string) => void;
  message: string;
  setMessage: (message: string) => void;
  /** What the editor was last loaded with. The count tells two loads of the same text apart. */
  loaded: { text: string; count: number };
  /** What the server holds now. */
  stored: string;
  isDirty: boolean;
  /** Someone else has changed the item since the text was started. */
  isOvertaken: boolean;
  /** Keeps the text, and lets it replace what the server holds now. */
  keepMine: () => void;
  takeTheirs: () => void;
}

export function useEditedText({ ref, type, active, draft }: ItemState): EditedText {
  const key = keyOf(ref);
  const stored = sourceOf((draft ?? active)?.item ?? templateFor(ref.name, type?.schema));
  const current: Base = { active: active?.version, draft: draft?.version };
  const [original, setOriginal] = useState(stored);
  const [loaded, setLoaded] = useState({ text: unsaved.get(key)?.text ?? stored, count: 0 });
  const [text, setText] = useState(loaded.text);
  const [base, setBase] = useState(unsaved.get(key)?.base ?? current);
  const [packageId, setPackageId] = useState(unsaved.get(key)?.packageId ?? '');
  const [message, setMessage] = useState(unsaved.get(key)?.message ?? '');
  const isDirty = text !== original;

  useEffect(() => {
    if (isDirty) unsaved.set(key, { text, base, packageId, message });
    else unsaved.delete(key);
  }, [key, isDirty, text, base, packageId, message]);

  const keepMine = (): void => {
    setBase(current);
    setOriginal(stored);
  };
  return {
    text,
    setText,
    base,
    setBase,
    packageId,
    setPackageId,
    message,
    setMessage,
    loaded,
    stored,
    isDirty,
    isOvertaken: base.active !== current.active || base.draft !== current.draft,
    keepMine,
    takeTheirs: () => {
      keepMine();
      setText(stored);
      setLoaded({ text: stored, count: loaded.count + 1 });
    },
  };
}
