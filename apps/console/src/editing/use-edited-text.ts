import { useEffect, useState } from 'react';
import { lastErasure } from '../api/head';
import type { Item, Json } from '../api/replies';
import { useStore } from '../api/store';
import { isSame, sourceOf } from '../format';
import type { ItemState } from '../state/use-item';
import { useScope } from '../state/scope';
import { mergedText } from './merged-text';
import { templateFor } from './template';
import { type Base, unsaved, unsavedElsewhere, unsavedKey, useKept } from '../state/unsaved';

export interface EditedText {
  text: string;
  setText: (text: string) => void;
  base: Base;
  /** Notes that the text is on its way, so that it is known again if its reply is lost. */
  markSent: () => void;
  /** The server has this very text, though its answer never came. */
  hasLanded: boolean;
  packageId: string;
  setPackageId: (packageId: string) => void;
  message: string;
  setMessage: (message: string) => void;
  /** What the editor was last loaded with. The count tells two loads of the same text apart. */
  loaded: { text: string; count: number };
  /** What has changed on the server since the text was started: the served body, the draft, or both. */
  theirs: { label: string; text: string; take: () => void; merge?: { clashes: string[]; take: () => void } }[];
  /** Why the text that it was started from is no longer there, if that is so. */
  loss?: 'deleted' | 'discarded';
  /** Forgets what is kept of the text, once that is saved. */
  forget: () => void;
  /** The draft that the text continues. Saving replaces it, and publishing discards it. */
  continued?: Item;
  /** A draft that the text does not continue. It is left as it is. */
  passedOver?: Item;
  /** Starts again from the draft, or from what is served. */
  chooseDraft: (continues: boolean) => void;
  isDirty: boolean;
  /** Someone else has changed the item since the text was started. */
  isOvertaken: boolean;
  /** Keeps the text, and lets it replace what the server holds now. */
  keepMine: () => void;
  /** Replaces the text with what the server holds. */
  reset: () => void;
  /** Brings back the texts that were replaced, one at a time and the last one first. */
  bringBack?: () => void;
  /** Takes the unsaved text that was typed for this item outside the change, or in another. */
  elsewhere?: { change: string; take: () => void };
}

export function useEditedText({ ref, type, active, draft }: ItemState): EditedText {
  const { change, me } = useScope();
  const key = unsavedKey(ref, change);
  const [choice, setChoice] = useState(unsaved.get(key)?.choice);
  // Another's draft is continued only on request, and only in the version that was seen.
  const continues = choice && choice.version === draft?.version ? choice.continues : draft?.draftedBy === me.name;
  const startFrom = (item: Item | undefined): string => sourceOf(item?.item ?? templateFor(ref, type?.schema));
  const stored = startFrom(continues ? draft : active);
  const current: Base = { active: active?.version, draft: draft?.version };
  const [original, setOriginal] = useState(unsaved.get(key)?.original ?? stored);
  const [loaded, setLoaded] = useState({ text: unsaved.get(key)?.text ?? stored, count: 0 });
  const [text, setText] = useState(loaded.text);
  const [base, setBase] = useState(unsaved.get(key)?.base ?? current);
  const [packageId, setPackageId] = useState(unsaved.get(key)?.packageId ?? '');
  const [message, setMessage] = useState(unsaved.get(key)?.message ?? '');
  const [sent, setSent] = useState<string>();
  const [replaced, setReplaced] = useKept<readonly string[]>(`replaced ${key}`, []);
  const changed = [
    {
      label: 'Their version',
      hasChanged: base.active !== current.active,
      text: sourceOf(active?.item),
      isDraft: false,
    },
    {
      label: draft ? 'Their draft' : 'The served text',
      hasChanged: base.draft !== current.draft,
      text: sourceOf((draft ?? active)?.item),
      isDraft: true,
    },
  ].filter(({ hasChanged }) => hasChanged);
  const isOwn = (found: string): boolean =>
    sent !== undefined && found !== '' && isSame(JSON.parse(found), { name: ref.name, ...(JSON.parse(sent) as Json) });
  const theirs = changed.filter((version) => !isOwn(version.text));
  const hasLanded = theirs.length < changed.length && text === sent;
  const isDirty = text !== original && !hasLanded;

  useEffect(() => {
    if (isDirty) unsaved.set(key, { text, original, base, choice, packageId, message });
    else unsaved.delete(key);
  }, [key, isDirty, text, original, base, choice, packageId, message]);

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
  const chooseDraft = (fromDraft: boolean, merged?: string): void => {
    const start = startFrom(fromDraft ? (draft ?? active) : active);
    setChoice(draft && { version: draft.version, continues: fromDraft });
    replace(merged ?? start);
    setOriginal(start);
  };
  const erasure = useStore(lastErasure);
  const [erasureAtStart] = useState(erasure);
  // The text that it was opened with may be what was erased.
  if (erasure > erasureAtStart && !isDirty && text !== stored) replace();

  const other = unsavedElsewhere(ref, change);
  const isGone = theirs.length > 0 && !active && !draft;
  return {
    text,
    setText,
    base: theirs.length > 0 ? base : current,
    markSent: () => setSent(text),
    hasLanded,
    packageId,
    setPackageId,
    message,
    setMessage,
    loaded,
    theirs: theirs
      .filter((version) => version.text !== '')
      .map((version) => {
        const merged = isDirty ? mergedText(original, text, version.text) : undefined;
        const merge = merged && { clashes: merged.clashes, take: () => chooseDraft(version.isDraft, merged.text) };
        return { ...version, merge, take: () => chooseDraft(version.isDraft) };
      }),
    loss: base.active !== undefined && !active ? 'deleted' : isGone ? 'discarded' : undefined,
    forget: () => {
      unsaved.delete(key);
      setReplaced([]);
    },
    continued: continues ? draft : undefined,
    passedOver: continues ? undefined : draft,
    chooseDraft,
    isDirty,
    isOvertaken: theirs.length > 0,
    keepMine,
    reset: () => replace(),
    bringBack:
      replaced.length === 0
        ? undefined
        : () => {
            setReplaced([...(text === stored ? [] : [text]), ...replaced.slice(0, -1)]);
            load(replaced.at(-1) ?? text);
          },
    elsewhere: other && {
      change: other.change,
      take: () => {
        unsaved.delete(other.key);
        replace(other.text);
        // If it was started from another version than this one, that is a conflict like any other.
        setOriginal(other.original);
        setBase(other.base);
      },
    },
  };
}
