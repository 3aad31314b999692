import { DataError } from '@metaledger/databases';
import { quote } from '@metaledger/json';
import {
  type Definition,
  NotQueryable,
  type ObjectBody,
  Planner,
  type QuerySetting,
  Refusal,
  type Rows,
} from '@metaledger/model';
import { assertOffered } from '../api-methods';
import { type Table, tableSetting } from '../columns/table';
import { assertAllowed, closedToOrganizations } from '../record-access';
import { QueryWriter } from '../sql/query-writer';
import { accessOf } from '../tables/member-tables';
import { objectOf, type Tables } from '../tables/tables';
import type { Visit } from '../tables/visit';
import type { Asker } from './asker';

/** Plans queries on one object as a tenant sees things, and finds the tables of all that they come to read. */
export class Planning {
  readonly rows: Rows;
  readonly setting: QuerySetting;
  private readonly planner: Planner;
  private readonly definitions = new Map<ObjectBody, Definition>();

  /** `isAsked` is set if the paths are the request's own, and not those of a formula or a summary. */
  constructor(
    private readonly tables: Tables,
    private readonly asker: Asker,
    root: { definition: Definition; table?: Table; isAsked?: boolean },
  ) {
    const { definition, table, isAsked = false } = root;
    const object = objectOf(definition);
    this.setting = {
      now: asker.now,
      timezone: asker.timezone,
      userId: asker.name,
      organizationId: tables.tenant.rowsOf,
      ...tableSetting(object, table),
      isHidden: (holder, name) => accessOf(tables, this.definitions.get(holder) ?? definition)?.isHidden(name) ?? false,
      mayRead: (name) => mayRead(tables, asker, name),
      objectNamed: (name, isAskedFor) => this.objectNamed(name, isAskedFor),
    };
    this.planner = new Planner(this.setting);
    this.rows = this.planner.rowsOf(object, { isAsked, depth: 0 });
  }

  /** The objects that lookups and summaries have led to. */
  get reached(): Definition[] {
    return [...this.definitions.values()];
  }

  async writer(visit: Visit, root: Table): Promise<QueryWriter> {
    const others = this.planner.sources.slice(1);
    if (others.length === 0) return new QueryWriter(root);
    const found = await this.tables.asTheyAre(
      visit,
      others.map(({ object }) => this.definitions.get(object) as Definition),
    );
    return new QueryWriter(root, new Map(others.map((source, at) => [source, found[at] as Table])));
  }

  private objectNamed(name: string, isAsked: boolean): ObjectBody | undefined {
    const definition = isAsked ? reachable(this.tables, this.asker, name) : this.tables.find(name);
    if (!definition) return undefined;
    if (this.tables.isClosed(definition))
      throw new NotQueryable(`${quote(name)} has no "tenancy" that opens it to organizations.`);
    this.definitions.set(objectOf(definition), definition);
    return objectOf(definition);
  }
}

/** The object behind a lookup that a request follows. It must be one that the request could read by itself. */
export function reachable(tables: Tables, { name: asker, usesApi }: Asker, name: string): Definition | undefined {
  if (!tables.find(name)) return undefined;
  const definition = tables.served(name);
  if (tables.isClosed(definition)) throw closedToOrganizations(name);
  const object = objectOf(definition);
  if (usesApi) assertOffered(object, object.enable?.apiMethods?.includes('list') ? 'list' : 'get');
  const access = accessOf(tables, definition);
  if (access) assertAllowed(asker, access, 'read');
  return definition;
}

export function mayRead(tables: Tables, asker: Asker, name: string): boolean {
  try {
    return reachable(tables, asker, name) !== undefined;
  } catch (error) {
    if (error instanceof Refusal || error instanceof DataError) return false;
    throw error;
  }
}

/** Gives a query that cannot be planned the code of the part that it is in. */
export function planned<Result>(code: 'INVALID_FILTER' | 'INVALID_SORT' | 'INVALID_FIELD', plan: () => Result): Result {
  try {
    return plan();
  } catch (error) {
    if (!(error instanceof NotQueryable)) throw error;
    const { message, unknownField: field } = error;
    if (field === undefined) throw new DataError(code, message);
    throw new DataError(code === 'INVALID_SORT' ? code : 'INVALID_FIELD', message, [
      { field, code: 'unknown_field', message },
    ]);
  }
}
