import { z } from 'zod';
import { DataError } from '@metaledger/databases';
import { apiSchemaOf } from '@metaledger/http';
import { IsCount, IsJson, IsText, IsTexts, keysOf, MinSeqQuery } from '@metaledger/http/dto';
import { IsFlag } from '@metaledger/http/dto/fields';
import { parseExact } from '@metaledger/json';
import type { RecordQuery } from './reading/queries';

export class FindQuery {
  @IsCount('100 by default, 1,000 at most') top?: number;
  @IsCount('How many records to skip') skip?: number;
  @IsText('Fields joined by commas; `-qty` descends') sort?: string;
  @IsTexts('The fields to return') select?: string[];
  @IsText('A filter as JSON. Any other parameter is a field that must equal its value') filter?: string;
}

const OWN_PARAMETERS = [...keysOf(FindQuery), ...keysOf(MinSeqQuery)];

const sortTerm = z.object({ field: z.string(), order: z.enum(['asc', 'desc']).optional() });

export class RecordQueryDto {
  @IsJson(
    'A filter: `{"qty": {"$gte": 2}}` or `["qty", ">", 2]`',
    { type: 'object', additionalProperties: true },
    { type: 'array', items: {} },
  )
  where?: unknown;
  @IsTexts('The fields to return') fields?: string[];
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
  const equalities = [...(all ?? [])].filter(([key]) => !OWN_PARAMETERS.includes(key));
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

export class AdoptQuery {
  @IsFlag('Says what would be adopted, and changes nothing') dryRun?: boolean;
  @IsFlag('Leaves what another log has written out of reach') empty?: boolean;
  @IsText("The commit's message") message?: string;
}
