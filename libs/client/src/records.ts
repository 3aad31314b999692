import type { Method, Preconditions, Routes } from './calls';
import type { ReplyTo } from './replies';

/** What `metaledger types` writes for one object. */
interface Types {
  read: object;
  create: object;
  update: object;
}

type FieldOf<Of extends Types> = keyof Of['read'] & string;

/** Beyond a lookup, any name is taken. */
type PathOf<Of extends Types> = FieldOf<Of> | `${FieldOf<Of>}.${string}`;

export type Where<Of extends Types> =
  | ({ [Path in PathOf<Of>]?: unknown } & { $and?: readonly Where<Of>[]; $or?: readonly Where<Of>[]; $not?: Where<Of> })
  | readonly [path: PathOf<Of>, operator: string, value?: unknown]
  | readonly ['and' | 'or' | 'not', ...Where<Of>[]]
  | readonly Where<Of>[];

type SortText<Of extends Types> = `${'' | '-'}${PathOf<Of>}${'' | ` ${string}` | `,${string}`}`;
type Sort<Of extends Types> = SortText<Of> | { field: PathOf<Of>; order?: 'asc' | 'desc'; alphabetical?: boolean };

interface Showing<Of extends Types, Expanded> {
  select?: readonly FieldOf<Of>[];
  expand?: readonly Expanded[];
  timezone?: string;
  minSeq?: number;
}

interface Searching<Of extends Types> {
  search?: string;
  searchFields?: readonly PathOf<Of>[];
}

type Equalities<Of extends Types> = {
  [Path in Exclude<PathOf<Of>, keyof Page<Of, never>>]?: string | number | boolean;
};

interface Page<Of extends Types, Expanded> extends Showing<Of, Expanded>, Searching<Of> {
  top?: number;
  skip?: number;
  sort?: SortText<Of>;
  filter?: string;
}

interface QueryBody<Of extends Types, Expanded>
  extends Searching<Of>, Omit<Showing<Of, Expanded>, 'select' | 'minSeq'> {
  where?: Where<Of>;
  fields?: readonly FieldOf<Of>[];
  orderBy?: readonly Sort<Of>[];
  limit?: number;
  offset?: number;
}

type Id = string | number;

interface Writing<Body> {
  query?: { migrate?: boolean; timezone?: string };
  body: Body;
}

interface Many<Row> {
  records: readonly (Row & { ifMatch?: string })[];
  options?: { atomic?: boolean; continueOnError?: boolean; returnRecords?: boolean };
}

type Bulk<Of extends Types> =
  | ({ operation: 'create' } & Many<{ id?: Id; data: Of['create'] }>)
  | ({ operation: 'update' } & Many<{ id: Id; data: Of['update'] }>)
  | ({ operation: 'upsert' } & Many<{ id?: Id; externalId?: Id; data: Partial<Of['create']> }>)
  | ({ operation: 'delete' } & Many<{ id: Id }>);

/** The options of each record route, by its method. */
interface RecordOptions<Of extends Types, Expanded> {
  get: {
    '/data/{object}': { query?: Page<Of, Expanded> & Equalities<Of> };
    '/data/{object}/{id}': { query?: Showing<Of, Expanded> };
  };
  post: {
    '/data/{object}': Writing<Of['create']>;
    '/data/{object}/query': { body?: QueryBody<Of, Expanded> };
    '/data/{object}/createMany': Writing<readonly Of['create'][]>;
    '/data/{object}/updateMany': Writing<Many<{ id: Id; data: Of['update'] }>>;
    '/data/{object}/deleteMany': Writing<{ ids: readonly Id[] } & Pick<Many<unknown>, 'options'>>;
    '/data/{object}/batch': Writing<Bulk<Of>>;
  };
  patch: { '/data/{object}/{id}': Writing<Of['update']> };
  delete: { '/data/{object}/{id}': unknown };
  put: unknown;
}

export type RecordRoute = `/data/${string}` | '/batch';

type FirstOf<Path> = Path extends `${infer Name}.${string}` ? Name : Path;

/** An expanded lookup is a record, unless it names none that can be seen. */
type Expanding<Value> = Value extends readonly (infer Member)[]
  ? Expanding<Member>[]
  : Value extends null | undefined
    ? Value
    : Value | Record<string, unknown>;

type Shown<Read, Expanded> = [Expanded] extends [never]
  ? Read
  : { [Name in keyof Read]: Name extends FirstOf<Expanded> ? Expanding<Read[Name]> : Read[Name] };

type WithRecords<Reply, Read> = {
  [Key in keyof Reply]: Key extends 'record' ? Read : Key extends 'records' ? Read[] : Reply[Key];
};

type TypesOf<Records, Name extends keyof Records> = Extract<Records[Name], Types>;

type Referring<Data> = { [Name in keyof Data]: Data[Name] | { $ref: number } | readonly (string | { $ref: number })[] };

type BatchOperation<Records> = {
  [Name in keyof Records]: { object: Name; ifMatch?: string } & (
    | { action?: 'create'; data: Referring<TypesOf<Records, Name>['create']> }
    | { action: 'update'; id: Id; data: Referring<TypesOf<Records, Name>['update']> }
    | { action: 'delete'; id: Id }
  );
}[keyof Records];

/** The record routes of one method, held to the types of a catalog's objects. */
export type SendRecords<M extends Method, Records> = (<
  Route extends keyof RecordOptions<Types, never>[M] & keyof Routes<M>,
  Name extends keyof Records & string,
  const Expanded extends PathOf<TypesOf<Records, Name>> = never,
>(
  route: Route,
  options: Preconditions & {
    path: { object: Name } & (Route extends `${string}{id}` ? { id: string } : unknown);
  } & At<RecordOptions<TypesOf<Records, NoInfer<Name>>, Expanded>[M], Route>,
) => Promise<WithRecords<ReplyTo<Routes<M>[Route]>, Shown<TypesOf<Records, Name>['read'], Expanded>>>) &
  (M extends 'post'
    ? (
        route: '/batch',
        options: Preconditions & Writing<{ operations: readonly BatchOperation<Records>[] }>,
      ) => Promise<ReplyTo<Routes<'post'>['/batch']>>
    : unknown);

type At<Options, Route> = Route extends keyof Options ? Options[Route] : never;
