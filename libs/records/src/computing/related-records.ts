import { DataError } from '@metaledger/databases';
import { sizeOf } from '@metaledger/datasources';
import { NotComputed } from '@metaledger/expressions';
import { own, quote } from '@metaledger/json';
import { type Definition, type Field, LIMITS, NotQueryable, valueKindOf } from '@metaledger/model';
import { inSlices } from '@metaledger/platform';
import { textOfValue } from '../columns/codec';
import { isBlank } from '../columns/table';
import type { Asker } from '../queries/asker';
import { Planning } from '../queries/planning';
import { mayBeCut, Selection } from '../sql/selection';
import { homeOf, objectOf, type Tables } from '../tables/tables';
import type { Visit } from '../tables/visit';
import { type Needs, needsOf } from './needs';
import { closedRecords, RecordView } from './record-view';
import { type Children, type Chunk, type Picker, summarise } from './summaries';

/** What one request may load for its formulas, summaries and rules. */
const MOST = { queries: 500, rows: 50_000, bytes: 32 * 1024 * 1024, idsInQuery: 5000 };

class TooMuch extends Error {}

/** Loads what some records' expressions read beyond those records: one query for each lookup or summary, not each row. */
export class RelatedRecords {
  private readonly left = { ...MOST };

  /** Inside a transaction a failure is thrown. In a read it only leaves the value uncomputed. */
  constructor(
    readonly tables: Tables,
    private readonly asker: Asker,
    private readonly transaction?: Visit,
  ) {}

  get now(): Date {
    return this.asker.now;
  }

  async load(views: readonly RecordView[], { summaries, links }: Needs, depth = 0): Promise<void> {
    const object = views[0]?.object;
    if (!object || depth >= LIMITS.pathSegments) return;
    for (const name of summaries) {
      const totals = await this.orFailure(() =>
        summarise(
          this.reach(depth),
          object,
          name,
          views.map((view) => idIn(view, 'id')),
        ),
      );
      views.forEach((view, at) => view.computed.set(name, totals instanceof NotComputed ? totals : totals[at]));
    }
    for (const [name, paths] of links) {
      const linked = await this.orFailure(() =>
        this.follow(own(object.fields, name) as Field, idsIn(views, name), paths, depth),
      );
      for (const view of views) {
        const id = idIn(view, name);
        view.links.set(
          name,
          id === undefined ? null : linked instanceof NotComputed ? linked : (linked.get(id) ?? null),
        );
      }
    }
  }

  private reach(depth: number): Children {
    const { tables, now } = this;
    return {
      tables,
      now,
      inChunks: (...args) => this.inChunks(...args),
      fetch: (...args) => this.fetch(...args, depth),
    };
  }

  private async orFailure<Result>(work: () => Promise<Result | NotComputed>): Promise<Result | NotComputed> {
    try {
      if (--this.left.queries < 0) throw new TooMuch();
      return await work();
    } catch (error) {
      if (error instanceof TooMuch)
        return new NotComputed('It reads more related records than one request may load', true);
      if (error instanceof NotQueryable) return new NotComputed(error.message.replace(/\.$/, ''), true);
      if (!(error instanceof DataError) || (this.transaction && error.code === 'DATASOURCE_UNAVAILABLE')) throw error;
      return new NotComputed(error.message.replace(/\.$/, ''), true);
    }
  }

  private async follow(
    field: Field,
    ids: string[],
    paths: string[][],
    depth: number,
  ): Promise<Map<string, RecordView> | NotComputed> {
    const target = this.tables.find(field.reference ?? '');
    if (!target || valueKindOf(field) === 'texts')
      return new NotComputed(`The records of ${quote(field.reference ?? '')} cannot be followed`);
    if (this.tables.isClosed(target)) return closedRecords(target);
    const views = await this.fetch(target, paths, ids, byId, depth);
    return new Map(views.map((view) => [textOfValue(view.values.id), view]));
  }

  /** The records that `where` picks by some ids, with all that `paths` need of them. */
  private async fetch(
    target: Definition,
    paths: string[][],
    ids: string[],
    where: Picker,
    depth: number,
  ): Promise<RecordView[]> {
    const needs = needsOf(objectOf(target), paths);
    const views: RecordView[] = [];
    await this.inChunks(target, ids, async ({ ids: some, table, planning, visit }) => {
      const selection = needs.isWhole ? Selection.ofAll(table) : Selection.of(table, needs.fields);
      const query = planning.rows.query(where(planning.rows, some), { limit: this.left.rows + 1 });
      const { bytes } = this.left;
      const rows = await visit.db.rows(selection.within(bytes, await planning.writer(visit, table), query), bytes);
      if (mayBeCut(rows, bytes) || rows.length > this.left.rows) throw new TooMuch();
      this.left.rows -= rows.length;
      await inSlices(rows, (cells) => {
        this.left.bytes -= sizeOf(cells);
        views.push(new RecordView(table.object, selection.decode(cells), this.tables.functions));
      });
    });
    await this.load(views, needs, depth + 1);
    return views;
  }

  private async inChunks(target: Definition, ids: string[], work: (chunk: Chunk) => Promise<void>): Promise<void> {
    if (ids.length === 0) return;
    await this.tables.visit(homeOf(target), this.transaction, async (visit) => {
      const table = await this.tables.asItIs(visit, target);
      for (let at = 0; at < ids.length; at += MOST.idsInQuery) {
        const planning = new Planning(this.tables, this.asker, { definition: target, table });
        await work({ ids: ids.slice(at, at + MOST.idsInQuery), table, planning, visit });
      }
    });
  }
}

function idIn({ values }: RecordView, name: string): string | undefined {
  const id = own(values, name);
  return isBlank(id) ? undefined : textOfValue(id);
}

const idsIn = (views: readonly RecordView[], name: string): string[] => [
  ...new Set(views.flatMap((view) => idIn(view, name) ?? [])),
];

export const byId: Picker = (rows, ids) => ({ kind: 'names', value: rows.stored('id'), ids });
