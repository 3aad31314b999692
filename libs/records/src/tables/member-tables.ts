import { type Caller, type Member, memberIn } from '@metaledger/catalog';
import type { Connection } from '@metaledger/datasources';
import {
  type CurrentUser,
  type DatasourceBody,
  Definition,
  ObjectAccess,
  type ObjectBody,
  type RowTest,
} from '@metaledger/model';
import type { Table } from '../columns/table';
import { MemberRows } from './member-rows';
import { TableMemory } from './table-memory';
import { homeOf, objectOf, Tables } from './tables';
import type { Tenant } from './tenant';
import type { Visit } from './visit';

/**
 * The tables as a member sees them, for one request. Each has only the rows and the fields that the member may read,
 * so every query, expansion, formula and lookup is held to those without knowing of them.
 */
export class MemberTables extends Tables {
  private readonly whole: Tables;

  constructor(
    tables: Tables,
    memory: TableMemory,
    readonly caller: Caller,
    private readonly now: Date,
    /** The member's own, whichever organization's row it comes to write. */
    private readonly organizationId: string | undefined,
    private readonly known = new Map<Definition, Granted>(),
  ) {
    super(tables.catalog, tables.connections, memory, tables.tenant);
    this.whole = tables;
  }

  override get unrestricted(): Tables {
    return this.whole;
  }

  override for(tenant: Tenant): Tables {
    return new MemberTables(
      this.whole.for(tenant),
      this.memory,
      this.caller,
      this.now,
      this.organizationId,
      this.known,
    );
  }

  override async asTheyAre(visit: Visit, parts: readonly Definition[]): Promise<Table[]> {
    const tables: Table[] = [];
    for (const [at, table] of (await this.whole.asTheyAre(visit, parts)).entries())
      tables.push(await this.restricted(parts[at] as Definition, table, 'read', visit));
    return tables;
  }

  override async prepare(connection: Connection, datasource: DatasourceBody, definition: Definition): Promise<Table> {
    return this.restricted(definition, await this.whole.prepare(connection, datasource, definition), 'read');
  }

  accessTo(definition: Definition): ObjectAccess {
    return this.granted(definition).access;
  }

  /** A table with only the rows that pass a test. Inside a transaction, `visit` is that transaction. */
  async restricted(definition: Definition, whole: Table, test: RowTest, visit?: Visit): Promise<Table> {
    const access = this.accessTo(definition);
    const rows = await this.rowsOf(definition, whole, visit).of(access.reach(test));
    const columns = new Map([...whole.columns].filter(([name]) => !access.isHidden(name)));
    return { ...whole, columns, member: { whole, rows } };
  }

  rowsOf(definition: Definition, table: Table, current?: Visit): MemberRows {
    const { whole, now } = this;
    const found = new Map<ObjectBody, Definition>();
    const objectNamed = (name: string): ObjectBody | undefined => {
      const other = whole.find(name);
      if (!other || whole.isClosed(other)) return undefined;
      found.set(objectOf(other), other);
      return objectOf(other);
    };
    const tablesOf = (objects: readonly ObjectBody[]): Promise<Table[]> =>
      whole.visit(homeOf(definition), current, (visit) =>
        whole.asTheyAre(
          visit,
          objects.map((object) => found.get(object) as Definition),
        ),
      );
    return new MemberRows({ user: this.granted(definition).user, now, objectNamed, tablesOf }, table);
  }

  /** An object and the access to it are looked up at one moment, so that no commit comes between the two. */
  protected override place(...args: Parameters<Tables['place']>): Definition | undefined {
    const definition = super.place(...args);
    if (definition) this.granted(definition);
    return definition;
  }

  private granted(definition: Definition): Granted {
    const known = this.known.get(definition);
    if (known) return known;
    const { access, user } = memberIn(this.catalog, this.caller, this.organizationId) as Member;
    const object = objectOf(definition);
    const granted = {
      user,
      access: access.to(object.name) ?? new ObjectAccess(access, { object, sets: [], sharingRules: [] }),
    };
    granted.access.settle();
    this.known.set(definition, granted);
    return granted;
  }
}

interface Granted {
  access: ObjectAccess;
  user: CurrentUser;
}

/** Undefined for a service, which may do all that its role and its organization allow. */
export const accessOf = (tables: Tables, definition: Definition): ObjectAccess | undefined =>
  tables instanceof MemberTables ? tables.accessTo(definition) : undefined;
