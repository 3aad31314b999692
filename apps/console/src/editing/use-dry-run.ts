import { useMemo } from 'react';
import { withQuery } from '../api/calls';
import type { Finding, Receipt } from '../api/replies';
import { useDebounced } from '../state/use-debounced';
import { type Result, useReply } from '../state/use-reply';
import { type Edit, saveCall } from './saving';

const PAUSE_MS = 350;

export interface DryRun {
  syntaxError?: string;
  /** The verdict on publishing the text. */
  live: Result<Receipt>;
  /** Publishing would be refused, but a draft would be accepted. */
  onlyAsDraft: boolean;
  /** The verdict is on older text. */
  outdated: boolean;
  /** The findings within the edited item, once they are known. */
  marks?: Finding[];
}

function syntaxErrorIn(text: string): string | undefined {
  try {
    JSON.parse(text);
    return undefined;
  } catch (error) {
    return error instanceof Error ? error.message : String(error);
  }
}

export function useDryRun(edit: Edit): DryRun {
  const text = useDebounced(edit.text, PAUSE_MS);
  const syntaxError = useMemo(() => syntaxErrorIn(text), [text]);
  const call = withQuery(saveCall({ ...edit, text }), { dryRun: true });
  const live = useReply(syntaxError === undefined && call);
  const draft = useReply(live.error && withQuery(call, { mode: 'draft' }));
  const outdated = text !== edit.text || live.pending;

  const { type, name } = edit.ref;
  const findings = live.error?.findings ?? live.data?.advisories;
  const marks = useMemo(
    () => (outdated ? undefined : (findings ?? []).filter(({ item }) => item.type === type && item.name === name)),
    [outdated, findings, type, name],
  );
  return { syntaxError, live, onlyAsDraft: draft.data !== undefined, outdated, marks };
}
