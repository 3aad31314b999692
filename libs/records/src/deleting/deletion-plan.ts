import { sql } from 'kysely';
import { DataError } from '@metaledger/databases';
import { addTo, quote } from '@metaledger/json';
import { OWNER } from '@metaledger/model';
import { type Column, inSystemScope, type Row, type Table } from '../columns/table';
import { namesAny } from '../sql/comparison';
import { valuesOf } from '../sql/dialects';
import { within } from '../sql/scope';
import { Selection } from '../sql/selection';
import { homeOf, objectOf, type Tables } from '../tables/tables';
import { mayWrite } from '../tables/tenant';
import type { Visit } from '../tables/visit';
import { ownerOf } from '../writing/ownership';
import { WriteGuard } from '../writing/write-guard';
import type { Referrer, Referrers } from './referrers';

const MOST_AFFECTED = 10_000;
const PROBE = { tables: 100, parameters: 20_000 };

/** A lookup, the table that it is in, and the records whose lookup names a deleted one. */
export interface Match extends Referrer {
  table: Table;
  column: Column;
  rows: Row[];
}

/** Ids, by the name of their object. */
export type Doomed = Map<string, Set<string>>;

/**
 * Follows each lookup's `deleteBehavior` from some records, a generation at a time, and writes nothing. In a
 * transaction it locks what it finds, and keeps to that datasource. It looks at every row, also those that the tenant
 * cannot see, and refuses to change one that the tenant or the member may not write.
 */
export class DeletionPlan {
  readonly matches: Match[] = [];
  readonly doomed: Doomed = new Map();
  private affected = 0;

  constructor(
    private readonly tables: Tables,
    private readonly referrers: Referrers,
    private readonly transaction?: Visit,
  ) {}

  /** Of the lookups that name the first records, it follows only those that `isFirst` picks. */
  async follow(start: Doomed, isFirst: (referrer: Referrer) => boolean = () => true): Promise<this> {
    const generations = [...start].map(([object, ids]) => ({
      referrers: this.referrers.of(object).filter(isFirst),
      ids: this.condemn(object, [...ids]),
    }));
    for (const { referrers, ids } of generations) {
      for (const match of await this.naming(referrers, ids)) {
        if (!match.rows.every((row) => this.mayChange(match, row))) throw neededElsewhere(match);
        this.matches.push(match);
        if ((this.affected += match.rows.length) > MOST_AFFECTED) {
          const message = `One deletion may affect ${MOST_AFFECTED} records at most. Delete some of those that refer to this one first.`;
          throw new DataError('DELETE_RESTRICTED', message);
        }
        const { name } = match.table.object;
        const next =
          match.behavior === 'cascade'
            ? this.condemn(
                name,
                match.rows.map(({ id }) => String(id)),
              )
            : [];
        if (next.length > 0) generations.push({ referrers: this.referrers.of(name), ids: next });
      }
    }
    for (const match of this.matches) await this.assertMayFollow(match);
    return this;
  }

  /** Finds only what some lookups name directly, and follows nothing. */
  async lookupsTo(start: Doomed, isWanted: (referrer: Referrer) => boolean): Promise<this> {
    for (const [object, ids] of start) {
      const wanted = this.referrers.of(object).filter(isWanted);
      this.matches.push(...(await this.naming(wanted, this.condemn(object, [...ids]))));
    }
    return this;
  }

  survivors({ table, rows }: Match): Row[] {
    return rows.filter(({ id }) => !this.doomed.get(table.object.name)?.has(String(id)));
  }

  private async assertMayFollow(match: Match): Promise<void> {
    const { holder, table, field, behavior } = match;
    const guard = WriteGuard.of(this.tables, holder, table);
    const rows = behavior === 'cascade' ? match.rows : this.survivors(match);
    if (rows.length === 0) return;
    // A member may not be able to see the record, so it is not named.
    const which = `${guard ? 'A record' : `The record ${quote(String(rows[0]?.id))}`} of ${quote(table.object.name)}`;
    if (behavior === 'restrict')
      throw new DataError('DELETE_RESTRICTED', `${which} still needs it, in ${quote(field)}.`);
    if (!guard) return;
    const mayFollow = (visit: Visit): Promise<boolean> => guard.mayFollow(visit, field, rows, behavior === 'cascade');
    if (!(await this.tables.visit(homeOf(holder), this.transaction, mayFollow)))
      throw new DataError(
        'DELETE_RESTRICTED',
        `${which} that the caller may not change refers to it, in ${quote(field)}.`,
      );
  }

  private mayChange({ holder }: Match, row: Row): boolean {
    const { tenant, placements } = this.tables;
    const { part } = placements.of(holder);
    if (!tenant.actsBy || !part) return true;
    const owner = ownerOf(row) ?? (part.tenancy === 'shared' ? part.rowsOf : undefined);
    return owner === part.rowsOf && mayWrite(tenant, part.tenancy);
  }

  /** Returns those of the ids that were not doomed before. */
  private condemn(object: string, ids: string[]): string[] {
    const known = this.doomed.get(object) ?? new Set();
    this.doomed.set(object, known);
    return ids.filter((id) => !known.has(id) && known.add(id));
  }

  private async naming(all: readonly Referrer[], ids: string[]): Promise<Match[]> {
    const byDatasource = new Map<string, Referrer[]>();
    for (const referrer of all) addTo(byDatasource, homeOf(referrer.holder), referrer);
    const matches: Match[] = [];
    for (const [datasource, referrers] of byDatasource) {
      if (this.transaction && this.transaction.datasource.name !== datasource) continue;
      try {
        if (!this.transaction && this.tables.connections.isEmpty(datasource)) continue;
        matches.push(
          ...(await this.tables.visit(datasource, this.transaction, (visit) => this.namingIn(visit, referrers, ids))),
        );
      } catch (error) {
        if (!(error instanceof DataError) || this.transaction) throw error;
        const lookup = referrers.map(({ holder, field }) => `${objectOf(holder).name}.${field}`)[0] ?? '';
        throw new DataError(
          error.code,
          `The lookup ${lookup} may name this record, and cannot be checked. ${error.message}`,
        );
      }
    }
    return matches;
  }

  /** A table or a column that has not been made holds nothing, and one query asks many of the rest. */
  private async namingIn(visit: Visit, referrers: readonly Referrer[], ids: string[]): Promise<Match[]> {
    const tables = await this.tables.unrestricted.asTheyAre(
      visit,
      referrers.map(({ holder }) => holder),
    );
    const possible = referrers.flatMap((referrer, at) => {
      const seen = tables[at];
      const column = seen?.columns.get(referrer.field);
      if (!seen || !column || column.isAbsent) return [];
      // Another organization may have a field of the same name, which is another lookup.
      const table = referrer.isOwn ? seen : inSystemScope(seen);
      return { ...referrer, table, column, where: namesAny(table, column, ids) };
    });
    const matches: Match[] = [];
    const size = Math.max(1, Math.min(PROBE.tables, Math.floor(PROBE.parameters / ids.length)));
    for (let from = 0; from < possible.length; from += size) {
      const group = possible.slice(from, from + size);
      const probes = group.map(
        ({ table, where }, at) =>
          sql`select ${sql.lit(at)} where exists (select 1 from ${table.id} where ${within(table, where)})`,
      );
      const found =
        group.length > 2
          ? (await visit.db.rows(sql.join(probes, sql` union all `))).map(([at]) => Number(at))
          : undefined;
      for (const { where, ...match } of group.filter((_, at) => found?.includes(at) ?? true)) {
        const lock = this.transaction ? valuesOf(match.table).lock('update') : sql``;
        const rows = await Selection.of(match.table, [match.field, OWNER, 'updated_at']).fetch(
          visit.db,
          where,
          sql`limit ${MOST_AFFECTED + 1} ${lock}`,
        );
        if (rows.length > 0) matches.push({ ...match, rows });
      }
    }
    return matches;
  }
}

/** It names no record, since the caller may not see it. */
const neededElsewhere = ({ table, field }: Match): DataError =>
  new DataError(
    'DELETE_RESTRICTED',
    `A record of ${quote(table.object.name)} that this organization may not change refers to it, in ${quote(field)}. Only the platform can delete it.`,
  );
