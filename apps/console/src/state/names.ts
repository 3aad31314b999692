import { api, type Call } from '@metaledger/client';
import { send } from '../api/client';
import type { Item, Json, Reply } from '../api/replies';
import { labelOf, objectIn, objectsIn, textIn, words } from '../format';
import { type Scope, useScope } from './scope';
import { useReply } from './use-reply';

/** One choice of a list. */
export type Option = [value: string, label: string];

const MOST_NAMES = 5000;

/** The service adds these to every managed object. */
const STANDARD_FIELDS = { id: { type: 'text' }, created_at: { type: 'datetime' }, updated_at: { type: 'datetime' } };

export const optionFor = (name: string, label: unknown): Option => {
  const text = labelOf(label);
  return [name, text === undefined || text.toLowerCase() === words(name).toLowerCase() ? name : `${text} (${name})`];
};

export const fieldsOf = (object: Json | undefined): Json =>
  object ? { ...objectIn(object.fields), ...STANDARD_FIELDS, ...objectIn(object.fields) } : {};

export const optionsOfMap = (parts: unknown): Option[] =>
  Object.entries(objectIn(parts)).map(([name, part]) => optionFor(name, objectIn(part).label));

export const optionsOfList = (parts: unknown): Option[] =>
  objectsIn(parts).map(({ name, label }) => optionFor(String(name), label));

/** The object that a field leads to, if it is a lookup that a path can go through. */
export function targetOf(field: unknown): string | undefined {
  const { type, reference } = objectIn(field);
  return ['lookup', 'master_detail', 'tree'].includes(String(type)) ? textIn(reference) : undefined;
}

const namesCall = ({ view }: Scope, type: string): Call<Reply<'searchItems'>> =>
  api.get('/meta/_search', { query: { type, ...view, limit: MOST_NAMES } });

/** What an item will be is what matters to the one that names it, so a draft counts. */
const bodyCall = ({ view, change, mayNow }: Scope, type: string, name: string): Call<Item> =>
  api.get('/meta/{type}/{name}', {
    path: { type, name },
    query: { ...view, preview: change === undefined && mayNow('draft') ? 'draft' : undefined },
  });

/** From the environment, the search lists every organization's items too. */
const namesIn = ({ organization }: Scope, found: Reply<'searchItems'> | undefined): Option[] =>
  (found?.items ?? []).flatMap(({ name, label, organizationId = organization }) =>
    organizationId === organization ? [optionFor(name, label)] : [],
  );

export function useNames(type: string): Option[] {
  const scope = useScope();
  return namesIn(scope, useReply(namesCall(scope, type), { smooth: true }).data);
}

export function useBody(type: string, name: string | undefined): Json | undefined {
  const scope = useScope();
  return useReply(Boolean(name) && bodyCall(scope, type, name ?? '')).data?.item;
}

/** The same for code that is no component. What cannot be read has no names. */
export interface CatalogNames {
  names(type: string): Promise<Option[]>;
  body(type: string, name: string | undefined): Promise<Json | undefined>;
}

export function useCatalogNames(): CatalogNames {
  const scope = useScope();
  const ask = <Data>(call: Call<Data>): Promise<Data | undefined> =>
    send({ ...call, organization: scope.organization }).catch(() => undefined);
  return {
    names: async (type) => namesIn(scope, await ask(namesCall(scope, type))),
    body: async (type, name) => (name ? (await ask(bodyCall(scope, type, name)))?.item : undefined),
  };
}
