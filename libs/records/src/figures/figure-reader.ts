import { DataError, OutOfTime } from '@metaledger/databases';
import { sizeOf } from '@metaledger/datasources';
import { type JsonObject, numberIn } from '@metaledger/json';
import {
  columnsOf,
  type DatasetBody,
  type DatasetSelection,
  Definition,
  FIGURE_LIMITS,
  type FigureColumn,
  type Group,
  type Grouping,
  Groups,
  isLookup,
  nameFieldOf,
  type Pass,
  Question,
  type RecordNames,
  Refusal,
  type Value,
  valueTypeOf,
} from '@metaledger/model';
import { inSlices, Pacer } from '@metaledger/platform';
import { assertOffered } from '../api-methods';
import { textOfValue } from '../columns/codec';
import { isBlank } from '../columns/table';
import type { Asker } from '../queries/asker';
import { mayRead, planned, Planning, reachable } from '../queries/planning';
import { PAGE } from '../reading/record-query';
import { RecordReader, refusedAs } from '../reading/record-reader';
import { accessOf } from '../tables/member-tables';
import { homeOf, objectOf, Tables } from '../tables/tables';
import type { Visit } from '../tables/visit';
import { type Allowance, tooSlow } from './allowance';
import type { FigureTurns } from './turns';

/** What a dataset answers. */
export interface Figures {
  rows: JsonObject[];
  fields: FigureColumn[];
  /** For each row, the values behind its labels. */
  drillRawRows: JsonObject[];
  totals?: { dimensions: string[]; rows: JsonObject[] }[];
  drillRawTotals?: JsonObject[][];
}

/** What the database gave for one set of dimensions. */
interface Counted {
  groups: Groups;
  current: unknown[][];
  earlier?: unknown[][];
}

interface Finished {
  dimensions: string[];
  rows: JsonObject[];
  raw: JsonObject[];
}

export interface FigureOptions {
  turns: FigureTurns;
  allowance: Allowance;
  /** It is shown each object that the query reads, and may refuse. */
  admit?: (definition: Definition) => void;
}

const MOST_BYTES = 32 * 1024 * 1024;

/** Runs selections of datasets on the tables as they are. It makes none, and alters none. */
export class FigureReader {
  constructor(
    private readonly tables: Tables,
    private readonly asker: Asker,
    private readonly options: FigureOptions,
  ) {}

  async read(dataset: DatasetBody, selection: DatasetSelection): Promise<Figures> {
    const { tables, asker, options } = this;
    const definition = reachable(tables, asker, dataset.object) ?? tables.served(dataset.object);
    options.admit?.(definition);
    if (asker.usesApi) assertOffered(objectOf(definition), 'list');
    const { setting } = new Planning(tables, asker, { definition });
    const question = planned('INVALID_FILTER', () => new Question(dataset, selection, setting));
    const home = homeOf(definition);
    // The rows are made within the turn too, so that only a few widgets hold their groups at once.
    const { parts, fields } = await options.turns.take(home, options.allowance.deadline, async (leftMs) => {
      const { counted, fields: columns } = await tables.connections
        .use(home, (connection, datasource) =>
          connection
            .run((db) => this.count({ db, connection, datasource }, definition, question), leftMs)
            .catch(blameQuery),
        )
        .catch(refusedAs((message) => new DataError('INVALID_FILTER', message)));
      return options.allowance.spend(async (count) => {
        const finished: Finished[] = [];
        for (const [at, one] of counted.entries()) finished.push(await this.finish(one, at === 0, count));
        return { parts: finished, fields: columns };
      });
    });
    const [main, ...totals] = parts as [Finished, ...Finished[]];
    return {
      rows: main.rows,
      fields,
      drillRawRows: main.raw,
      ...(selection.totals && {
        totals: totals.map(({ dimensions, rows }) => ({ dimensions, rows })),
        drillRawTotals: totals.map(({ raw }) => raw),
      }),
    };
  }

  private async count(
    visit: Visit,
    definition: Definition,
    question: Question,
  ): Promise<{ counted: Counted[]; fields: FigureColumn[] }> {
    const { tables, asker } = this;
    const { admit } = this.options;
    const table = await tables.asItIs(visit, definition);
    let fields: FigureColumn[] | undefined;
    let bytes = 0;
    const run = async (pass: Pass): Promise<{ groupings: Grouping[]; cells: unknown[][] }> => {
      const planning = new Planning(tables, asker, { definition, table, isAsked: true });
      const { query, groupings } = planned('INVALID_FILTER', () => question.plan(planning.rows, pass));
      fields ??= columnsOf(question, groupings, planning.rows);
      if (admit) planning.reached.forEach(admit);
      const writer = await planning.writer(visit, table);
      const rows = await visit.db.rows(writer.selectWithin(MOST_BYTES, query), MOST_BYTES);
      const most = question.mostGroups(pass.dimensions);
      for (const cells of rows) bytes += sizeOf(cells);
      if (rows.length > most || bytes >= MOST_BYTES / 3) throw tooLarge(most);
      const cells: unknown[][] = [];
      await inSlices(rows, (row) =>
        cells.push((query.select ?? []).map((value, at) => typed(value, writer.decode(value, row[at] ?? null)))),
      );
      return { groupings, cells };
    };
    const counted: Counted[] = [];
    for (const dimensions of question.groupings) {
      const { groupings, cells: current } = await run({ dimensions, isEarlier: false });
      const earlier = question.periods.earlier && (await run({ dimensions, isEarlier: true })).cells;
      counted.push({ groups: new Groups(question, groupings), current, earlier });
    }
    return { counted, fields: fields ?? [] };
  }

  private async finish(
    { groups, current, earlier }: Counted,
    isMain: boolean,
    count: (part: object) => void,
  ): Promise<Finished> {
    const [pacer, { allowance }] = [new Pacer(), this.options];
    const all = await pacer.run(allowance.timed(groups.merged(current, earlier)));
    const names = await this.namesIn(groups.groupings, all);
    const [rows, raw] = [[] as JsonObject[], [] as JsonObject[]];
    await inSlices(await pacer.run(allowance.timed(groups.sorted(all, names, isMain))), (group) => {
      const both = [groups.row(group, names), groups.rawRow(group)] as const;
      count(both);
      rows.push(both[0]);
      raw.push(both[1]);
    });
    return { dimensions: groups.groupings.map(({ dimension }) => dimension.name), rows, raw };
  }

  /** They are read as any records are, so a record that the caller may not see keeps its id. */
  private async namesIn(groupings: readonly Grouping[], groups: readonly Group[]): Promise<RecordNames> {
    const { tables, asker } = this;
    const { admit, allowance } = this.options;
    const names = new Map<string, Map<string, unknown>>();
    for (const [at, { dimension, field }] of groupings.entries()) {
      if (!isLookup(field) || !mayRead(tables, asker, field.reference)) continue;
      const target = tables.served(field.reference);
      admit?.(target);
      const shown = nameFieldOf(field, objectOf(target), (name) => accessOf(tables, target)?.isHidden(name));
      if (shown === undefined) continue;
      const ids = [...new Set(groups.flatMap(({ keys }) => (isBlank(keys[at]) ? [] : textOfValue(keys[at]))))];
      const found = new Map<string, unknown>();
      for (let from = 0; from < ids.length; from += PAGE.largest) {
        allowance.assertInTime();
        for (const record of await new RecordReader(tables, asker).withIds(
          target,
          ids.slice(from, from + PAGE.largest),
          [shown],
        ))
          if (!isBlank(record[shown])) found.set(textOfValue(record.id), record[shown]);
      }
      names.set(dimension.name, found);
    }
    return names;
  }
}

/** Slow figures say nothing about the datasource, which must not be shown as failed for them. */
function blameQuery(error: unknown): never {
  throw error instanceof OutOfTime ? tooSlow() : error;
}

/** A read gives a long number as text, and figures calculate with it. */
function typed(value: Value, cell: unknown): unknown {
  return typeof cell === 'string' && valueTypeOf(value) === 'number' ? (numberIn(cell) ?? cell) : cell;
}

const tooLarge = (most: number): Refusal =>
  new Refusal(
    'INVALID_REQUEST',
    `The result passes the limit of ${most.toLocaleString('en')} groups or 10 MiB. Use a filter, fewer dimensions or a coarser period${most < FIGURE_LIMITS.groups ? ', or a "limit"' : ''}.`,
  );
