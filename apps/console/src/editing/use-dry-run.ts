import { useMemo } from 'react';
import { withQuery } from '@metaledger/client';
import type { Finding, Receipt } from '../api/replies';
import { syntaxErrorIn } from '../code/syntax';
import { useDebounced } from '../state/use-debounced';
import { type Result, useReply } from '../state/use-reply';
import { waitsForDrafts } from '../ui/findings';
import { type Edit, publishCall, saveCall } from './saving';

const PAUSE_MS = 350;

export interface DryRun {
  syntaxError?: string;
  /** The verdict on publishing the text. */
  live: Result<Receipt>;
  /** Publishing would be refused, but a draft would be accepted. */
  onlyAsDraft: boolean;
  /** All that it lacks is in other drafts. */
  usesDrafts: boolean;
  /** The verdict is on older text. */
  outdated: boolean;
  /** The findings within the edited item, once they are known. */
  marks?: Finding[];
}

export function useDryRun(edit: Edit): DryRun {
  const text = useDebounced(edit.text, PAUSE_MS);
  const syntaxError = useMemo(() => syntaxErrorIn(text), [text]);
  const settled = { ...edit, text };
  const live = useReply(syntaxError === undefined && withQuery(publishCall(settled), { dryRun: true }));
  const draft = useReply(
    live.error && edit.change === undefined && withQuery(saveCall(settled), { dryRun: true, mode: 'draft' }),
  );
  const outdated = text !== edit.text || live.pending;

  const { type, name, organizationId } = edit.ref;
  const usesDrafts = waitsForDrafts(draft);
  const findings = usesDrafts ? undefined : (live.error?.findings ?? live.data?.advisories);
  const marks = useMemo(
    () =>
      outdated
        ? undefined
        : (findings ?? []).filter(
            ({ item }) =>
              item.type === type && item.name === name && (item.organizationId ?? organizationId) === organizationId,
          ),
    [outdated, findings, type, name, organizationId],
  );
  return { syntaxError, live, onlyAsDraft: draft.data !== undefined, usesDrafts, outdated, marks };
}
