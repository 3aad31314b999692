/** What `metaledger types` writes for one object. */
export interface Types {
  read: object;
  create: object;
  update: object;
}

export type FieldOf<Of extends Types> = keyof Of['read'] & string;

/** Beyond a lookup, any name is taken. */
export type PathOf<Of extends Types> = FieldOf<Of> | `${FieldOf<Of>}.${string}`;

type Operator =
  | ('$eq' | '$ne' | '$in' | '$nin' | '$gt' | '$gte' | '$lt' | '$lte' | '$between' | '$null' | '$exists' | '$empty')
  | ('$contains' | '$notContains' | '$icontains' | '$startsWith' | '$endsWith' | '$like' | '$ilike')
  | ('$not' | '$literal' | '$field');

type Constraint = string | number | boolean | null | readonly unknown[] | Partial<Record<Operator, unknown>>;

export type Where<Of extends Types> =
  | ({ [Path in PathOf<Of>]?: Constraint } & {
      $and?: readonly Where<Of>[];
      $or?: readonly Where<Of>[];
      $not?: Where<Of>;
    })
  | readonly [path: PathOf<Of>, operator: string, value?: unknown]
  | readonly ['and' | 'or' | 'not', ...Where<Of>[]]
  | readonly (Where<Of> | { field: PathOf<Of>; operator: string; value?: unknown })[];

type SortText<Of extends Types> = `${'' | '-'}${PathOf<Of>}${'' | ` ${string}` | `,${string}`}`;

interface Searching<Of extends Types> {
  search?: string;
  searchFields?: readonly PathOf<Of>[];
  timezone?: string;
}

export interface RecordParameters<Picked, Expanded> {
  select?: readonly Picked[];
  expand?: readonly Expanded[];
  timezone?: string;
  minSeq?: number;
}

interface Paging<Of extends Types> extends Searching<Of> {
  top?: number;
  skip?: number;
  sort?: SortText<Of>;
  filter?: string;
}

/** Any other parameter is a field that must equal its value. */
export type PageParameters<Of extends Types> = Paging<Of> & {
  [Path in Exclude<PathOf<Of>, keyof Paging<Of> | keyof RecordParameters<never, never>>]?: string | number | boolean;
};

export interface QueryBody<Of extends Types> extends Searching<Of> {
  where?: Where<Of>;
  orderBy?: readonly (SortText<Of> | { field: PathOf<Of>; order?: 'asc' | 'desc'; alphabetical?: boolean })[];
  limit?: number;
  offset?: number;
}

export interface BodyShowing<Picked, Expanded extends string> {
  fields?: readonly Picked[];
  expand?: readonly Expanded[] | Record<Expanded, { fields?: readonly string[]; expand?: object }>;
}

type FirstOf<Path> = Path extends `${infer Name}.${string}` ? Name : Path;

/** An expanded lookup is a record, unless it names none that can be seen. */
type Expanding<Value> = Value extends readonly (infer Member)[]
  ? Expanding<Member>[]
  : Value extends null | undefined
    ? Value
    : Value | Record<string, unknown>;

/** A record with the fields that were picked, and with its expanded lookups. */
export type Shown<Read, Picked, Expanded> = {
  [Name in keyof Read as Name extends Picked | 'id' | FirstOf<Expanded> ? Name : never]: Name extends FirstOf<Expanded>
    ? Expanding<Read[Name]>
    : Read[Name];
};
