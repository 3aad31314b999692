export interface SortTerm {
  field: string;
  order?: 'asc' | 'desc';
  /** Sorts text as a dictionary does, and not by its bytes. */
  alphabetical?: boolean;
}

/** What a read shows of each record. */
export interface Showing {
  fields?: readonly string[];
  /** The lookups to give as records: their paths, or for each name what to show of its records. */
  expand?: readonly string[] | { readonly [lookup: string]: Showing };
  /** Where days begin and end: a zone such as `Europe/Oslo`, or an offset. UTC by default. */
  timezone?: string;
}

export interface RecordQuery extends Showing {
  where?: unknown;
  /** Equality filters as a URL gives them. */
  equals?: Record<string, string>;
  search?: string;
  /** The fields to search, in place of the object's own choice. */
  searchFields?: readonly string[];
  orderBy?: readonly SortTerm[];
  limit?: number;
  offset?: number;
}

export const PAGE = { usual: 100, largest: 1000, bytes: 8 * 1024 * 1024 };
