import { isObject, nameAt } from '@metaledger/json';
import type { Definition } from '@metaledger/model';

const PART_PATH = /^(fields|validations|indexes|options)\.[^.]+/;

/** The field, validation, index or added options of an organization's object or extension in which a finding stands. */
export const partOfFinding = ({ type }: Definition, path: string): string | undefined =>
  type.isSchema ? PART_PATH.exec(path)?.[0] : undefined;

export function withoutParts(definition: Definition, parts: ReadonlySet<string>): Definition {
  const rest = Object.entries(definition.body).map(([key, value]): [string, unknown] => {
    const stays = (entry: string | number): boolean => !parts.has(`${key}.${entry}`);
    if (Array.isArray(value)) return [key, value.filter((_, at) => stays(at))];
    return [key, isObject(value) ? Object.fromEntries(Object.entries(value).filter(([entry]) => stays(entry))) : value];
  });
  return definition.withBody(Object.fromEntries(rest));
}

/** A list's entry is shown by its name, since its place changes. */
export const describePart = ({ body }: Definition, part: string): string => {
  const [key = '', entry = ''] = part.split('.');
  const list = body[key];
  return Array.isArray(list) ? `${key}.${nameAt(list[Number(entry)], 'name') ?? entry}` : part;
};
