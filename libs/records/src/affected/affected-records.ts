import { setTimeout as sleep } from 'node:timers/promises';
import type { Catalog } from '@metaledger/catalog';
import { DataError } from '@metaledger/databases';
import { addTo, sameJson } from '@metaledger/json';
import type { Definition, ItemRef, RawFinding } from '@metaledger/model';
import { yieldToEventLoop } from '@metaledger/platform';
import type { Table } from '../columns/table';
import { homeOf, objectOf, type Tables } from '../tables/tables';
import { fieldQuestions, recordsHidden, recordsReturning } from './questions';

const LIMIT_MS = 1500;
const TABLES_AT_ONCE = 1000;

/** An object as it is served, and as it would be. */
interface ObjectChange {
  item: ItemRef;
  before?: Definition;
  after?: Definition;
  /** The key that moves it to another table. */
  path?: string;
}

/** Counts what changes of objects would do to their records. It makes no table, and gives up after a short time. */
export class AffectedRecords {
  constructor(private readonly tables: Tables) {}

  /** `objects` are those that the items would change, each in its item's scope. The catalogs have the two sides. */
  async count(
    objects: readonly { item: ItemRef; object: ItemRef }[],
    was: Catalog,
    is: Catalog,
  ): Promise<RawFinding[]> {
    const placed = objects.map(({ item, object: { name, organizationId } }) => {
      const [before, after] = [was, is].map((catalog) =>
        this.tables.for({ organizationId, rowsOf: organizationId }, catalog).find(name),
      );
      return { item, before, after };
    });
    const byDatasource = new Map<string, ObjectChange[]>();
    for (const change of placed.flatMap((one) => this.byTable(one)))
      addTo(byDatasource, homeOf((change.before ?? change.after) as Definition), change);
    const stop = new AbortController();
    const late = sleep(LIMIT_MS, `That takes longer than ${LIMIT_MS} ms.`, { signal: stop.signal }).catch(() => '');
    const counted = [...byDatasource].map(async ([datasource, here]) => {
      const findings: RawFinding[] = [];
      const counting = this.countIn(datasource, here, findings, stop.signal).catch((error: unknown) => {
        if (error instanceof DataError) return error.message;
        throw error;
      });
      const reason = await Promise.race([counting, late]);
      return reason === undefined ? findings : [...findings, notCounted((here[0] as ObjectChange).item, reason)];
    });
    return (await Promise.all(counted).finally(() => stop.abort())).flat();
  }

  /** An object that moves to another table leaves one and enters another. An external table loses nothing by that. */
  private byTable({ item, before, after }: ObjectChange): ObjectChange[] {
    const placeOf = (definition: Definition): unknown => [
      homeOf(definition),
      this.tables.placements.of(definition).placement.table,
      objectOf(definition).external?.remoteName,
      this.tables.isManaged(definition),
    ];
    const shapeOf = (definition: Definition): unknown => [definition.body.fields, definition.body.indexes];
    if (before && after && sameJson(placeOf(before), placeOf(after)))
      return sameJson(shapeOf(before), shapeOf(after)) ? [] : [{ item, before, after }];
    const path = before && after ? 'datasource' : '';
    return [
      { item, before, path },
      { item, after, path },
    ].filter((side) => {
      const definition = side.before ?? side.after;
      return definition && this.tables.isManaged(definition);
    });
  }

  private async countIn(
    datasource: string,
    changes: readonly ObjectChange[],
    findings: RawFinding[],
    stop: AbortSignal,
  ): Promise<undefined> {
    if (this.tables.connections.isEmpty(datasource)) return;
    await this.tables.visit(datasource, undefined, async (visit) => {
      for (let from = 0; from < changes.length; from += TABLES_AT_ONCE) {
        const some = changes.slice(from, from + TABLES_AT_ONCE);
        const definitions = some.flatMap(({ before, after }) => [before, after].filter((one) => one !== undefined));
        const found = await this.tables.asTheyAre(visit, definitions);
        const tables = new Map<Definition | undefined, Table | undefined>(
          definitions.map((definition, at) => [definition, found[at]]),
        );
        for (const { item, before, after, path = '' } of some) {
          const [was, is] = [tables.get(before), tables.get(after)];
          const questions =
            was && is ? fieldQuestions(was, is) : was ? recordsHidden(was, path) : is && recordsReturning(is, path);
          for (const { query, says, ...question } of questions ?? []) {
            if (stop.aborted) return;
            const count = Number((await visit.db.rows(query))[0]?.[0]);
            const message = `${count} record${count === 1 ? '' : 's'} ${says}.`;
            if (count > 0)
              findings.push({ rule: 'records-affected', severity: 'warning', item, message, count, ...question });
          }
        }
        await yieldToEventLoop();
      }
    });
  }
}

const notCounted = (item: ItemRef, reason: string): RawFinding => ({
  rule: 'records-affected',
  severity: 'warning',
  item,
  path: '',
  message: `The records that this would affect were not counted. ${reason}`,
  hint: 'The change itself does not wait for the datasource.',
});
