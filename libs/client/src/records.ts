import type { Method, Preconditions, Routes } from './calls';
import type {
  BodyShowing,
  FieldOf,
  PageParameters,
  PathOf,
  QueryBody,
  RecordParameters,
  Shown,
  Types,
} from './record-queries';
import type { ReplyTo } from './replies';

export type RecordRoute = `/data/${string}` | '/batch';

type TypesOf<Records, Name extends keyof Records> = Extract<Records[Name], Types>;

type Id = string | number;

interface Writing<Migrates> {
  query?: { migrate?: Migrates; timezone?: string };
}

interface Many<Row> {
  records: readonly (Row & { ifMatch?: string })[];
  options?: { atomic?: boolean; continueOnError?: boolean; returnRecords?: boolean };
}

/** The body of each route that writes. */
interface Bodies<Create, Update> {
  post: {
    '/data/{object}': Create;
    '/data/{object}/createMany': readonly Create[];
    '/data/{object}/updateMany': Many<{ id: Id; data: Update }>;
    '/data/{object}/deleteMany': { ids: readonly Id[] } & Pick<Many<unknown>, 'options'>;
    '/data/{object}/batch':
      | ({ operation: 'create' } & Many<{ id?: Id; data: Create }>)
      | ({ operation: 'update' } & Many<{ id: Id; data: Update }>)
      | ({ operation: 'upsert' } & Many<{ id?: Id; externalId?: Id; data: Partial<Create> }>)
      | ({ operation: 'delete' } & Many<{ id: Id }>);
  };
  patch: { '/data/{object}/{id}': Update };
}

type At<Values, Key> = Key extends keyof Values ? Values[Key] : never;

/** A migration may also give what the service otherwise fills in. */
type DataOf<Of extends Types, Write extends 'create' | 'update', Migrates> = Migrates extends true
  ? Partial<Of['read']>
  : Of[Write];

type BodyOf<M, Route, Of extends Types, Migrates> = At<
  At<Bodies<DataOf<Of, 'create', Migrates>, DataOf<Of, 'update', Migrates>>, M>,
  Route
>;

type Options<Route, Name> = Preconditions & {
  path: Route extends `${string}{id}` ? { object: Name; id: string } : { object: Name };
};

type Answer<M extends Method, Route, Read, Reply = ReplyTo<At<Routes<M>, Route>>> = Promise<{
  [Key in keyof Reply]: Key extends 'record' ? Read : Key extends 'records' ? Read[] : Reply[Key];
}>;

type Write<M extends 'post' | 'patch', Records> = <
  Route extends keyof Bodies<never, never>[M],
  Name extends keyof Records,
  Migrates extends boolean = false,
>(
  route: Route,
  options: Preconditions &
    Writing<Migrates> & {
      path: { object: Name } & Options<Route, unknown>['path'];
      body: NoInfer<BodyOf<M, Route, TypesOf<Records, Name>, Migrates>>;
    },
) => Answer<M, Route, TypesOf<Records, Name>['read']>;

type Read<M extends 'get' | 'post', Route, Records> = <
  Name extends keyof Records,
  Picked extends FieldOf<TypesOf<Records, Name>> = FieldOf<TypesOf<Records, Name>>,
  Expanded extends PathOf<TypesOf<Records, Name>> = never,
>(
  route: Route,
  options: Options<Route, Name> &
    (M extends 'post'
      ? { body?: BodyShowing<Picked, Expanded> & NoInfer<QueryBody<TypesOf<Records, Name>>> }
      : {
          query?: RecordParameters<Picked, Expanded> &
            (Route extends '/data/{object}' ? NoInfer<PageParameters<TypesOf<Records, Name>>> : unknown);
        }),
) => Answer<M, Route, Shown<TypesOf<Records, Name>['read'], Picked, Expanded>>;

type Referring<Data> = { [Name in keyof Data]: Data[Name] | { $ref: number } | readonly (string | { $ref: number })[] };

type BatchOperation<Records, Migrates> = {
  [Name in keyof Records]: { object: Name; ifMatch?: string } & (
    | { action?: 'create'; data: Referring<DataOf<TypesOf<Records, Name>, 'create', Migrates>> }
    | { action: 'update'; id: Id; data: Referring<DataOf<TypesOf<Records, Name>, 'update', Migrates>> }
    | { action: 'delete'; id: Id }
  );
}[keyof Records];

type WriteBatch<Records> = <Migrates extends boolean = false>(
  route: '/batch',
  options: Preconditions &
    Writing<Migrates> & { body: { operations: readonly NoInfer<BatchOperation<Records, Migrates>>[] } },
) => Answer<'post', '/batch', never>;

/** The record routes of each method, held to the types of a catalog's objects. */
export interface SendRecords<Records> {
  get: Read<'get', '/data/{object}', Records> & Read<'get', '/data/{object}/{id}', Records>;
  post: Write<'post', Records> & Read<'post', '/data/{object}/query', Records> & WriteBatch<Records>;
  patch: Write<'patch', Records>;
  delete: (
    route: '/data/{object}/{id}',
    options: Options<'{id}', keyof Records>,
  ) => Answer<'delete', '/data/{object}/{id}', never>;
  put: unknown;
}
