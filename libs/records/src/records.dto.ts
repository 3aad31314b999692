import { z } from 'zod';
import { DataError } from '@metaledger/databases';
import { apiSchemaOf } from '@metaledger/http';
import { IsCount, IsFlag, IsJson, IsOneOf, IsText, IsTexts, keysOf, MinSeqQuery } from '@metaledger/http/dto';
import { parseExact } from '@metaledger/json';
import { assertPlainJson, ENVIRONMENTS, LIMITS } from '@metaledger/model';
import type { RecordQuery, Showing } from './reading/record-query';

const TIMEZONE = 'Where days begin and end, such as `Europe/Oslo` or `+02:00`. UTC by default';
const SEARCH = 'Words that must each be in one of the searchable fields';

export class RecordQueryOptions {
  @IsTexts('The fields to return') select?: string[];
  @IsTexts('The lookups to give as records, such as `firm` or `firm.owner`') expand?: string[];
  @IsText(TIMEZONE) timezone?: string;
}

export class ZoneQuery {
  @IsText(TIMEZONE) timezone?: string;
}

export class RecordWriteQuery {
  @IsFlag('Keeps the given numbers, authors and times, and lets a record start in any state. For admins')
  migrate?: boolean;
  @IsText(TIMEZONE) timezone?: string;
}

export class SeedQuery {
  @IsOneOf('The environment whose seeds are loaded. `prod` by default', [...ENVIRONMENTS]) env?: string;
  @IsFlag('Says what would be loaded, and changes nothing') dryRun?: boolean;
}

export class FindQuery {
  @IsCount('100 by default, 1,000 at most') top?: number;
  @IsCount('How many records to skip') skip?: number;
  @IsText('Fields joined by commas; `-qty` descends, and `name alphabetical` sorts as a dictionary does') sort?: string;
  @IsTexts('The fields to return') select?: string[];
  @IsTexts('The lookups to give as records, such as `firm` or `firm.owner`') expand?: string[];
  @IsText(SEARCH) search?: string;
  @IsTexts('The fields to search') searchFields?: string[];
  @IsText(TIMEZONE) timezone?: string;
  @IsText('A filter as JSON. Any other parameter is a field that must equal its value') filter?: string;
}

const OWN_PARAMETERS = [...keysOf(FindQuery), ...keysOf(MinSeqQuery)];

const sortTerm = z.object({
  field: z.string(),
  order: z.enum(['asc', 'desc']).optional(),
  alphabetical: z.boolean().optional(),
});

export class RecordQueryDto {
  @IsJson(
    'A filter: `{"qty": {"$gte": 2}}` or `["qty", ">", 2]`',
    { type: 'object', additionalProperties: true },
    { type: 'array', items: {} },
  )
  where?: unknown;
  @IsTexts('The fields to return') fields?: string[];
  @IsJson(
    'The lookups to give as records: `["firm.owner"]` or `{"firm": {"fields": ["name"]}}`',
    { type: 'array', items: { type: 'string' } },
    { type: 'object', additionalProperties: true },
  )
  expand?: unknown;
  @IsJson(`${SEARCH}, or \`{query, fields}\``, { type: 'string' }, { type: 'object', additionalProperties: true })
  search?: unknown;
  @IsTexts('The fields to search') searchFields?: string[];
  @IsText(TIMEZONE) timezone?: string;
  @IsJson('The sort', { type: 'array', items: apiSchemaOf(sortTerm) }) orderBy?: unknown;
  @IsCount('100 by default, 1,000 at most') limit?: number;
  @IsCount('How many records to skip') offset?: number;
  @IsText('Ignored: the path names the object') object?: string;
}

function parsed(text: string, code: 'INVALID_FILTER' | 'INVALID_SORT'): unknown {
  try {
    return parseExact(text);
  } catch {
    throw new DataError(code, `The ${code === 'INVALID_SORT' ? 'sort' : 'filter'} is not valid JSON.`);
  }
}

/** Takes `-qty,name`, `qty desc`, and lists of those or of `{field, order}`. */
function sortOf(given: unknown): RecordQuery['orderBy'] {
  if (given === undefined || given === '') return undefined;
  const terms: unknown =
    typeof given !== 'string' ? given : given.startsWith('[') ? parsed(given, 'INVALID_SORT') : given.split(',');
  const spelt = (text: string): unknown => {
    const [, minus, field, order, alphabetical] =
      /^\s*(?:(-)|\+)?(\S+)(?:\s+(?!alphabetical)(\S+))?(\s+alphabetical)?\s*$/.exec(text) ?? [];
    return { field, order: minus ? 'desc' : order?.toLowerCase(), alphabetical: alphabetical !== undefined };
  };
  const result = z
    .array(z.strictObject(sortTerm.shape))
    .max(32)
    .safeParse(
      Array.isArray(terms) ? terms.map((term: unknown) => (typeof term === 'string' ? spelt(term) : term)) : terms,
    );
  if (!result.success)
    throw new DataError(
      'INVALID_SORT',
      'A sort is a list of fields, such as "-qty,name", or of {field, order, alphabetical} with the order asc or desc.',
    );
  return result.data;
}

export function recordQueryOf(
  { top, skip, sort, select, filter, expand, search, searchFields, timezone }: FindQuery,
  all: URLSearchParams | undefined,
): RecordQuery {
  const equalities = [...(all ?? [])].filter(([key]) => !OWN_PARAMETERS.includes(key));
  const equals = Object.fromEntries(equalities);
  if (Object.keys(equals).length < equalities.length)
    throw new DataError('INVALID_FILTER', 'A field is given twice in the query. Use a filter with $in.');
  return {
    where: filter === undefined ? undefined : parsed(filter, 'INVALID_FILTER'),
    equals,
    fields: select,
    expand,
    search,
    searchFields,
    timezone,
    orderBy: sortOf(sort),
    limit: top,
    offset: skip,
  };
}

const names = z.array(z.string()).max(LIMITS.storedFields);

const expansion: z.ZodType<NonNullable<Showing['expand']>> = z.union([
  names,
  z.string().transform((text) => text.split(',').map((name) => name.trim())),
  z.record(
    z.string(),
    z.lazy(() =>
      z.strictObject({ object: z.string().optional(), fields: names.optional(), expand: expansion.optional() }),
    ),
  ),
]);

const searching = z.union([
  z.string().transform((query) => ({ query, fields: undefined })),
  z.strictObject({ query: z.string(), fields: names.optional() }),
]);

export function queryInBody({ orderBy, expand, search, searchFields, ...rest }: RecordQueryDto): RecordQuery {
  assertPlainJson(expand, 'The expansion');
  const expanded = expansion.optional().safeParse(expand);
  if (!expanded.success)
    throw new DataError(
      'INVALID_FIELD',
      '"expand" is a list of lookups, or a map from each to its own "fields" and "expand".',
    );
  const sought = searching.optional().safeParse(search);
  if (!sought.success)
    throw new DataError('INVALID_FILTER', '"search" is a text, or has the keys "query" and "fields".');
  return {
    ...rest,
    orderBy: sortOf(orderBy),
    expand: expanded.data,
    search: sought.data?.query,
    searchFields: sought.data?.fields ?? searchFields,
  };
}

export class AdoptQuery {
  @IsFlag('Says what would be adopted, and changes nothing') dryRun?: boolean;
  @IsFlag('Leaves what another log has written out of reach') empty?: boolean;
  @IsText("The commit's message") message?: string;
}
