import { api, type Call, withQuery } from '@metaledger/client';
import { send } from '../api/client';
import { ApiError, asApiError } from '../api/errors';
import { changedNothing, inChange, NOTHING_CHANGED, withMerges } from '../api/outcomes';
import type { Json, Reply } from '../api/replies';
import { isJson, isSame } from '../format';
import type { ItemState } from '../state/use-item';
import type { Base } from '../state/unsaved';

type Saved = Reply<'saveItem'>;

export interface Edit {
  ref: ItemState['ref'];
  text: string;
  packageId?: string;
  /** Set when the item leaves its package. */
  move?: boolean;
  force: boolean;
  /** Whether publishing also merges organizations' copies. */
  merges: boolean;
  /** Whether publishing does without the approvals that the policy requires. */
  override: boolean;
  change?: string;
  continuesDraft: boolean;
}

export const saveCall = ({ ref, text, packageId, move, force, change }: Edit): Call<Saved> =>
  api.put('/meta/{type}/{name}', {
    path: ref,
    query: { package: packageId, move, force, change },
    body: text,
    organization: ref.organizationId,
  });

export const publishCall = (edit: Edit): Call<Saved> =>
  withQuery(saveCall(edit), { organizations: edit.merges && 'merge' });

/** Each way to save gives what to announce. */
export type Saving = (edit: Edit, base: Base, message: string, signal: AbortSignal) => Promise<string>;

export const saveDraft: Saving = async (edit, base, message, signal) => {
  const replaces = base.draft ?? base.active ?? null;
  const saved = await send({ ...withQuery(saveCall(edit), { mode: 'draft', message }), replaces }, signal);
  return outcomeOf(saved, edit, `Saved a draft of ${edit.ref.name}.`, signal);
};

export const saveToChange: Saving = async (edit, base, message, signal) => {
  const saved = await send({ ...withQuery(saveCall(edit), { message }), replaces: base.active ?? null }, signal);
  return outcomeOf(saved, edit, inChange(`Saved ${edit.ref.name}.`, edit.change), signal);
};

/** The draft that the text came from is discarded only once the text is live, so a refusal leaves it as it was. */
export const publish: Saving = async (edit, base, message, signal) => {
  const { ref } = edit;
  const draft = { path: ref, query: { state: 'draft' }, organization: ref.organizationId };
  const waiting = await send(api.get('/meta/{type}/{name}', draft), signal).catch((error: unknown) => {
    if (!asApiError(error).isNotFound) throw error;
  });
  if (edit.continuesDraft && waiting?.version !== base.draft)
    throw new ApiError('METADATA_CONFLICT', 'Its draft has just changed.');
  const saved = await send(
    { ...withQuery(publishCall(edit), { message, override: edit.override }), replaces: base.active ?? null },
    signal,
  );
  const outcome = await outcomeOf(saved, edit, `Published ${ref.name}.`, signal);
  if (!waiting) return outcome;
  if (!edit.continuesDraft) return `${outcome} The draft by ${waiting.draftedBy} is still waiting.`;
  return send(api.delete('/meta/{type}/{name}', { ...draft, replaces: waiting.version }), signal).then(
    () => outcome,
    () => `${outcome} A draft is still waiting.`,
  );
};

async function outcomeOf(saved: Saved, edit: Edit, done: string, signal: AbortSignal): Promise<string> {
  const { ref, text, change } = edit;
  const query = { change, state: change === undefined ? saved.state : undefined };
  const read = api.get('/meta/{type}/{name}', { path: ref, query, organization: ref.organizationId });
  const now = ref.type === 'object' ? await send(read, signal).catch(() => undefined) : undefined;
  const kept = now?.version === saved.version ? overruled(JSON.parse(text) as Json, now.item) : [];
  if (kept.length === 0) return changedNothing(saved) ? NOTHING_CHANGED : withMerges(done, saved);
  const rest = changedNothing(saved) ? 'Nothing changed' : 'The rest was saved';
  return `${rest}. An extension supplies ${kept.join(', ')}, so your edit there has no effect.`;
}

/** The parts of an object that read otherwise than they were sent. Code wins, and its extensions do too. */
function overruled(sent: Json, served: Json): string[] {
  const fieldsOf = ({ fields }: Json): Json => (isJson(fields) ? fields : {});
  const isMissing = (key: string): boolean => Array.isArray(served[key]) && length(served[key]) !== length(sent[key]);
  return [
    ...['label', 'pluralLabel', 'description'].filter((key) => key in sent && !isSame(sent[key], served[key])),
    ...['validations', 'indexes'].filter(isMissing),
    ...Object.keys(fieldsOf(served))
      .filter((name) => !isSame(asServed(fieldsOf(sent)[name]), asServed(fieldsOf(served)[name])))
      .map((name) => `the field ${name}`),
  ];
}

const length = (list: unknown): number => (Array.isArray(list) ? list.length : 0);

/** A field's `renamedFrom` is an order, which only a draft keeps. */
const asServed = (field: unknown): unknown =>
  isJson(field) ? Object.fromEntries(Object.entries(field).filter(([key]) => key !== 'renamedFrom')) : field;
