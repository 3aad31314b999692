import { Semaphore } from 'async-mutex';
import { Catalog } from '@metaledger/catalog';
import { printExact, sameJson } from '@metaledger/json';
import { chosenFilters, type DashboardBody, itemRef, labelOf, Refusal, type Widget } from '@metaledger/model';
import { Pacer } from '@metaledger/platform';
import type * as Replies from './analytics.replies';
import { FigureSource, type SourceIn } from './figure-source';

const MOST_COMPARED = 200;
const AT_ONCE = 2;

/** A widget on one side of a change. */
interface Side {
  source: FigureSource;
  dashboard: DashboardBody;
  widget: Widget;
}

interface Pair {
  dashboard: string;
  widget: string;
  organizationId?: string;
  sides: [before?: Side, after?: Side];
}

/** These say that the answer is not known, and not that the widget fails. */
const UNKNOWN = ['QUERY_TIMEOUT', 'DATASOURCE_UNAVAILABLE', 'FORBIDDEN', 'PAYLOAD_TOO_LARGE'];

type Catalogs = readonly [before: Catalog, after: Catalog];

/** Runs each widget that a change may reach on both sides, with its dashboard's default filters. */
export async function movedFigures(
  catalogs: Catalogs,
  sourceIn: SourceIn,
  scope: string | undefined,
  timezone: string | undefined,
): Promise<Replies.MovedFigures> {
  const pairs: Pair[] = [];
  const pacer = new Pacer();
  for (const organizationId of [undefined, ...(scope === undefined ? owners(catalogs) : [])]) {
    const sources = catalogs.map((catalog) => sourceIn(catalog, organizationId));
    // What an organization only shares with the environment has been compared there.
    const isOwn = (pair: Pair): boolean => organizationId === undefined || isOwnedBy(organizationId, pair, catalogs);
    for (const name of new Set(
      catalogs.flatMap((one) => [...one.names('dashboard', organizationId ?? scope)]).sort(),
    )) {
      pairs.push(
        ...pairsOf(sources, name)
          .filter(isOwn)
          .filter(mayDiffer)
          .map((pair) => ({ ...pair, organizationId })),
      );
      if (pacer.isDue) await pacer.pause();
    }
  }
  const turns = new Semaphore(AT_ONCE);
  const run = async (side?: Side): Promise<Replies.WidgetFigures | undefined> =>
    side?.source.widget(side.widget, chosenFilters(side.dashboard, {}), timezone);
  const results = await Promise.all(
    pairs
      .slice(0, MOST_COMPARED)
      .map(({ sides }) => turns.runExclusive(() => Promise.all([run(sides[0]), run(sides[1])]))),
  );
  const reply: Replies.MovedFigures = { figures: [], unchecked: [] };
  for (const [at, { sides, ...place }] of pairs.entries()) {
    const [before, after] = results[at] ?? [];
    const unknown = [before, after].find((side) => UNKNOWN.includes(side?.error?.code ?? ''))?.error?.message;
    const reason = at >= MOST_COMPARED ? `Only ${MOST_COMPARED} widgets are compared.` : unknown;
    const [was, is] = [before, after].map((side) => (side && !side.error ? side.rows : null));
    if (reason !== undefined) reply.unchecked.push({ ...place, reason });
    else if (!sameJson(was, is))
      reply.figures.push({
        ...place,
        title: labelOf((sides[1] ?? sides[0])?.widget.title),
        before: was ?? null,
        after: is ?? null,
        fields: [
          ...new Map(
            [before, after].flatMap((side) => side?.fields ?? []).map((field) => [field.name, field]),
          ).values(),
        ],
        errorBefore: before?.error,
        errorAfter: after?.error,
      });
  }
  return reply;
}

/** The organizations that have a dashboard or a dataset of their own. */
function owners(catalogs: Catalogs): string[] {
  const slots = catalogs.flatMap((catalog) => [...catalog.slots('dashboard'), ...catalog.slots('dataset')]);
  return [...new Set(slots.flatMap(({ ref, active }) => (active ? (ref.organizationId ?? []) : [])))].sort();
}

const isOwnedBy = (organizationId: string, { dashboard, sides }: Pair, catalogs: Catalogs): boolean =>
  catalogs.some((catalog, at) =>
    [
      itemRef('dashboard', dashboard, organizationId),
      itemRef('dataset', sides[at]?.widget.dataset ?? '', organizationId),
    ].some((ref) => catalog.served(ref)?.ref.organizationId !== undefined),
  );

function pairsOf(sources: readonly FigureSource[], name: string): Pair[] {
  const pairs = new Map<string, Pair>();
  sources.forEach((source, at) => {
    const dashboard = orNothing(() => source.find('dashboard', name));
    for (const widget of dashboard?.widgets ?? []) {
      const pair = pairs.get(widget.id) ?? { dashboard: name, widget: widget.id, sides: [] };
      pair.sides[at] = dashboard && { source, dashboard, widget };
      pairs.set(widget.id, pair);
    }
  });
  return [...pairs.values()];
}

/** Whether anything differs that the widget's figures stand on. */
function mayDiffer({ sides: [before, after] }: Pair): boolean {
  const basisOf = ({ source, dashboard, widget }: Side): unknown =>
    orNothing(() => {
      const { dataset, selection } = source.selectionOf(widget, chosenFilters(dashboard, {}));
      return [printExact(selection), dataset, source.objectsAround(dataset.object)];
    });
  return !before || !after || !sameJson(basisOf(before), basisOf(after));
}

function orNothing<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}
