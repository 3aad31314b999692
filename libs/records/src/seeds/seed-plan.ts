import { addTo, own, without } from '@metaledger/json';
import {
  datasourceOf,
  type Field,
  isComputed,
  isComputedDefault,
  isLookup,
  type ObjectBody,
  OWNER,
  SYSTEM_FIELDS,
} from '@metaledger/model';
import { Pacer } from '@metaledger/platform';
import type { Operation, Upsert } from '../batches/operation';
import { defaultOf } from '../columns/given-values';
import type { Row } from '../columns/table';
import type { NaturalKeys } from './natural-keys';
import { inSeed, type SeedRow } from './seed';

/** A row's lookup, and the records that it names. */
interface Link {
  name: string;
  isList: boolean;
  /** Whether a record can be created without it, and be given it later. */
  mayWait: boolean;
  targets: Awaited<ReturnType<NaturalKeys['find']>>[];
}

export interface Planned {
  row: SeedRow;
  operation: Operation;
}

const rowsNamedBy = ({ targets }: Link): SeedRow[] => targets.flatMap((target) => ('row' in target ? target.row : []));

/** Puts rows in an order in which each comes after those that it names. */
export async function planSeeds(rows: readonly SeedRow[], keys: NaturalKeys): Promise<Planned[]> {
  const links = new Map<SeedRow, Link[]>();
  await new Pacer().each(rows, async (row) => {
    links.set(
      row,
      await linksOf(row, keys).catch((error: unknown) => Promise.reject(inSeed(error, row.seed, row.index) as Error)),
    );
  });
  const linksFrom = (row: SeedRow): Link[] => links.get(row) ?? [];
  const byLookups = inOrder(rows, (row) => linksFrom(row).flatMap(rowsNamedBy));
  const ordered = inOrder(byDatasource(byLookups, linksFrom), (row) =>
    linksFrom(row).flatMap((link) => (link.mayWait ? [] : rowsNamedBy(link))),
  );
  const places = new Map(ordered.map((row, at) => [row, at]));
  const valueOf = ({ name, isList, targets }: Link): [string, unknown] => {
    const ids = targets.map((target) => ('row' in target ? { $ref: places.get(target.row) } : target.id));
    return [name, isList ? ids : ids[0]];
  };
  const additions: Planned[] = [];
  const planned = ordered.map((row, at): Planned => {
    const late = linksFrom(row).filter(
      (link) => link.mayWait && rowsNamedBy(link).some((other) => (places.get(other) ?? 0) >= at),
    );
    const all = { ...row.values, ...Object.fromEntries(linksFrom(row).map(valueOf)) };
    const operation = upsertOf(
      row,
      all,
      late.map(({ name }) => name),
    );
    if (late.length > 0) {
      const changes = Object.fromEntries([
        ...late.map(valueOf),
        ...Object.entries(all).filter(([name]) => name === OWNER),
      ]);
      const ifCreated = operation.changes === undefined ? at : undefined;
      additions.push({ row, operation: { ...operation, data: undefined, changes, ifCreated } });
    }
    return { row, operation };
  });
  // Those of the last datasource can join its transaction.
  const isLastHome = ({ row }: Planned): number =>
    Number(datasourceOf(row.object) === datasourceOf((ordered.at(-1) as SeedRow).object));
  return [...planned, ...additions.sort((left, right) => isLastHome(right) - isLastHome(left))];
}

async function linksOf(row: SeedRow, keys: NaturalKeys): Promise<Link[]> {
  const links: Link[] = [];
  for (const [name, value] of Object.entries(row.values)) {
    const field = own(row.object.fields, name);
    if (!field || !isLookup(field)) continue;
    const targets: Link['targets'] = [];
    for (const one of [value].flat()) targets.push(await keys.find(row, field.reference, one));
    const mayWait = !field.required && !field.readonly && !row.key.includes(name);
    links.push({ name, isList: Array.isArray(value), mayWait, targets });
  }
  return links;
}

/** Each datasource's rows come together, after those of the datasources that they cannot do without. */
function byDatasource(rows: readonly SeedRow[], linksFrom: (row: SeedRow) => Link[]): SeedRow[] {
  const homes = new Map<string, SeedRow[]>();
  for (const row of rows) addTo(homes, datasourceOf(row.object), row);
  const named =
    (isWanted: (link: Link) => boolean) =>
    (home: string): string[] => [
      ...new Set(
        (homes.get(home) ?? [])
          .flatMap(linksFrom)
          .filter(isWanted)
          .flatMap(rowsNamedBy)
          .map(({ object }) => datasourceOf(object)),
      ),
    ];
  const loosely = inOrder(
    [...homes.keys()],
    named(() => true),
  );
  return inOrder(
    loosely,
    named(({ mayWait }) => !mayWait),
  ).flatMap((home) => homes.get(home) ?? []);
}

/** Depth first, with a stack of its own, since a chain of rows may be long. A circle is cut where it closes. */
function inOrder<Node>(rows: readonly Node[], needs: (row: Node) => Node[]): Node[] {
  const ordered: Node[] = [];
  const seen = new Set<Node>();
  const stack = rows.map((row) => ({ row, isReady: false })).reverse();
  for (let next; (next = stack.pop());) {
    const { row, isReady } = next;
    if (isReady) ordered.push(row);
    if (seen.has(row)) continue;
    seen.add(row);
    stack.push({ row, isReady: true });
    for (const needed of needs(row).toReversed()) stack.push({ row: needed, isReady: false });
  }
  return ordered;
}

function upsertOf(row: SeedRow, all: Row, late: readonly string[]): Operation & Upsert {
  const { seed, object, once } = row;
  const data = without(all, late);
  const lasting = without(data, [...once]);
  const cleared = seed.mode === 'replace' ? leftOut(object, all) : {};
  return {
    object: seed.object,
    action: 'upsert',
    key: Object.fromEntries(row.key.map((name) => [name, all[name]])),
    data: seed.mode === 'update' ? undefined : data,
    changes: seed.mode === 'insert' || seed.mode === 'ignore' ? undefined : { ...cleared, ...lasting },
  };
}

/** What a replaced record no longer says goes back to its default. */
function leftOut(object: ObjectBody, values: Row): Row {
  const isReset = ([name, field]: [string, Field]): boolean =>
    !Object.hasOwn(values, name) &&
    !SYSTEM_FIELDS.includes(name) &&
    !isComputed(field) &&
    field.type !== 'autonumber' &&
    !field.readonly &&
    !isComputedDefault(field.defaultValue);
  const reset = Object.entries(object.fields).filter(isReset);
  return Object.fromEntries(reset.map(([name, field]) => [name, defaultOf(field, { name: '', now: '' }) ?? null]));
}
