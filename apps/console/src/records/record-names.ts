import { useQuery } from '@tanstack/react-query';
import { api, type Call } from '@metaledger/client';
import { useViewedMember } from '../access/view-as';
import { send } from '../api/client';
import type { Json, Reply } from '../api/replies';
import { objectIn, textIn } from '../format';
import { targetOf, useCatalogNames } from '../state/names';
import { useScope } from '../state/scope';
import { inBrief } from '../ui/in-brief';

export type RecordList = Reply<'queryRecords'>;

/** Asks for records as the caller sees them, or as the member that an admin has chosen. */
export function useRecordQuery(): (object: string, query: Json) => Call<RecordList> {
  const viewed = useViewedMember();
  const { organization } = useScope();
  return (object, query) =>
    viewed
      ? api.post('/access/records', { body: { ...viewed, object, query }, organization })
      : api.post('/data/{object}/query', { path: { object }, body: query, organization });
}

/** The fields that may name a lookup's record, the best first. */
export const nameFieldsOf = (lookup: unknown, target: Json | undefined): string[] =>
  [objectIn(lookup).displayField, target?.nameField, target?.displayNameField, 'name', 'title', 'label', 'id'].flatMap(
    (key) => textIn(key) ?? [],
  );

/** What people call a record that a lookup names. */
export const nameOfRecord = (record: Json, lookup: unknown, target: Json | undefined): string =>
  inBrief(
    nameFieldsOf(lookup, target)
      .map((key) => record[key])
      .find((name) => (name ?? '') !== ''),
    80,
  );

/** The names behind the lookups of some records, by field and id. A record that the caller may not read keeps its id. */
export function useRecordNames(fields: Json, records: readonly Json[]): Map<string, string> {
  const [catalog, query] = [useCatalogNames(), useRecordQuery()];
  const asked = Object.entries(fields).flatMap(([name, field]) => {
    const [target, ids] = [
      targetOf(field),
      [...new Set(records.flatMap((record) => record[name] ?? []))].slice(0, 1000),
    ];
    return target === undefined || ids.length === 0
      ? []
      : { name, field, target, call: query(target, { where: { id: { $in: ids } }, limit: ids.length }) };
  });
  const namesOf = async ({ name, field, target, call }: (typeof asked)[number]): Promise<[string, string][]> => {
    const [body, found] = await Promise.all([catalog.body('object', target), send(call).catch(() => undefined)]);
    return (found?.records ?? []).map((record) => [`${name} ${String(record.id)}`, nameOfRecord(record, field, body)]);
  };
  const { data } = useQuery({
    queryKey: ['record names', asked],
    queryFn: async () => (await Promise.all(asked.map(namesOf))).flat(),
  });
  return new Map(data);
}
