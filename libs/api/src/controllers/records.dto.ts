import { DataError, type RecordQuery } from '@metaledger/datasources';
import { z } from 'zod';
import { ReadQuery } from '../http/common-dtos';
import { Json, parametersOf, Text, Texts, Whole } from '../http/dto';

export class FindQuery extends ReadQuery {
  @Whole('100 by default, 1,000 at most') top?: number;
  @Whole('How many records to skip') skip?: number;
  @Text('Fields joined by commas; `-qty` descends') sort?: string;
  @Texts('The fields to return') select?: string[];
  @Text('A filter as JSON. Any other parameter is a field that must equal its value') filter?: string;
}

const sortTerm = z.object({ field: z.string(), order: z.enum(['asc', 'desc']).optional() });

export class QueryBody {
  @Json('A filter: `{"qty": {"$gte": 2}}` or `["qty", ">", 2]`') where?: unknown;
  @Texts('The fields to return') fields?: string[];
  @Json('The sort', { type: 'array', items: z.toJSONSchema(sortTerm) }) orderBy?: unknown;
  @Whole('100 by default, 1,000 at most') limit?: number;
  @Whole('How many records to skip') offset?: number;
  @Text('Ignored: the path names the object') object?: string;
}

function parsed(text: string, code: 'INVALID_FILTER' | 'INVALID_SORT'): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new DataError(code, `The ${code === 'INVALID_SORT' ? 'sort' : 'filter'} is not valid JSON.`);
  }
}

/** Takes `-qty,name`, `qty desc`, and lists of those or of `{field, order}`. */
export function sortOf(given: unknown): RecordQuery['orderBy'] {
  if (given === undefined || given === '') return undefined;
  const terms: unknown =
    typeof given !== 'string' ? given : given.startsWith('[') ? parsed(given, 'INVALID_SORT') : given.split(',');
  const spelt = (text: string): unknown => {
    const [, minus, field, order] = /^\s*(?:(-)|\+)?(\S+)(?:\s+(\S+))?\s*$/.exec(text) ?? [];
    return { field, order: minus ? 'desc' : order?.toLowerCase() };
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
      'A sort is a list of fields, such as "-qty,name", or of {field, order} with the order asc or desc.',
    );
  return result.data;
}

export function recordQueryOf(
  { top, skip, sort, select, filter }: FindQuery,
  all: URLSearchParams | undefined,
): RecordQuery {
  const equalities = [...(all ?? [])].filter(([key]) => !parametersOf(FindQuery).has(key));
  const equals = Object.fromEntries(equalities);
  if (Object.keys(equals).length < equalities.length)
    throw new DataError('INVALID_FILTER', 'A field is given twice in the query. Use a filter with $in.');
  return {
    where: filter === undefined ? undefined : parsed(filter, 'INVALID_FILTER'),
    equals,
    fields: select,
    orderBy: sortOf(sort),
    limit: top,
    offset: skip,
  };
}
