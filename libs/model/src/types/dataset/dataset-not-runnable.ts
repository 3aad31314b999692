import { z } from 'zod';
import { type JsonObject, listAt, nameAt, quote } from '@metaledger/json';
import { objectNamed } from '../../fields/field-paths';
import type { ObjectBody } from '../../fields/object-shape';
import type { Flaw, FlawDetail } from '../../findings/finding';
import { Planner, Rows } from '../../queries/planner';
import { type Condition, every, type Value } from '../../queries/query';
import { NotQueryable, trialSetting } from '../../queries/setting';
import { filter } from '../../references/filters';
import { fieldName, named, refer } from '../../references/names';
import { all, choose, keys, ofObjectAt, type Reader, readReferences } from '../../references/reader';
import { datasetObjectTopic, type Resolve } from '../../references/reference';
import { type DatasetBody, type Dimension, dimensionSchema, type Measure, measureSchema } from './dataset-shape';
import { groupingOf } from './dimensions';
import { Measures, TOO_MANY_INPUTS } from './measures';
import { selectionFilter } from './question';
import { COMPARED, FIGURE_LIMITS } from './selection';

const RULE = 'dataset-not-runnable';

/** Plans a part as a query would. What has a finding of its own is passed over. */
function flawOf(
  object: ObjectBody,
  resolve: Resolve,
  plan: (rows: Rows) => Value[] | Condition,
  { isInDataset = true } = {},
): FlawDetail | undefined {
  try {
    const rows = new Planner(trialSetting(object, resolve)).rowsOf(object, { isAsked: true, depth: 0 });
    const planned = plan(rows);
    rows.query(Array.isArray(planned) ? every() : planned, Array.isArray(planned) ? { select: planned } : {});
    return undefined;
  } catch (error) {
    if (!(error instanceof NotQueryable)) throw error;
    if (error.unknownField !== undefined || error.isReportedElsewhere) return undefined;
    if (isInDataset && error.crossesDatasources) return undefined;
    return {
      message: `No query could run this. ${error.message}`,
      hint: 'Mend it, or take it out.',
      target: error.message,
    };
  }
}

const pathsOfPart = ofObjectAt('object', keys({ part: all(keys({ field: fieldName, filter }), filter) }));

const planned =
  (plan: (part: never, rows: Rows) => Value[] | Condition): Reader =>
  (place) => {
    const { value, setting } = place;
    if (setting.object === undefined) return;
    const paths = readReferences(pathsOfPart, { object: setting.object, part: value });
    const check = (object: ObjectBody, resolve: Resolve): FlawDetail | undefined =>
      flawOf(object, resolve, (rows) => plan(value as never, rows));
    const listens = paths.references.flatMap((one) => one.listens ?? []);
    refer(place, { rule: RULE, target: { type: 'object', name: setting.object }, check, listens });
  };

const fitting = (schema: z.ZodType, read: Reader): Reader => choose((value) => schema.safeParse(value).success && read);

export const filterRuns = planned((written: unknown, rows) => rows.filter(written));

export const dimensionRuns = fitting(
  dimensionSchema,
  planned((dimension: Dimension, rows) => [groupingOf(rows, dimension, 'UTC').value]),
);

/** A derived measure is judged by its inputs. That a sum needs numbers has a rule of its own. */
export const measureRuns = fitting(
  measureSchema,
  planned(({ derived, aggregate = 'count', ...measure }: Measure, rows) => {
    const alone = {
      ...measure,
      aggregate: derived || aggregate === 'sum' || aggregate === 'avg' ? 'count' : aggregate,
    } as const;
    return new Measures({ measures: [alone] } as DatasetBody, [alone.name]).aggregatesOn(rows);
  }),
);

/** The filter of a widget or a report, on the dataset of the setting. */
export const selectionFilterRuns: Reader = (place) => {
  const { value, setting } = place;
  if (setting.dataset === undefined || setting.hasOwnVariables) return;
  const check = (body: JsonObject, resolve: Resolve): FlawDetail | undefined => {
    const dataset = body as DatasetBody;
    const object = objectNamed(resolve, dataset.object);
    return object && flawOf(object, resolve, (rows) => selectionFilter(rows, dataset, value), { isInDataset: false });
  };
  refer(place, {
    rule: RULE,
    target: { type: 'dataset', name: setting.dataset },
    check,
    listens: [datasetObjectTopic(setting.dataset)],
  });
};

/** A name that a widget or a report is ordered by. `selected` are its dimensions. */
export const orderRuns = (selected: readonly unknown[]): Reader =>
  named((name, place) => {
    const { dataset, hasOwnVariables } = place.setting;
    if (dataset === undefined || hasOwnVariables || selected.includes(name)) return;
    const check = (body: JsonObject): FlawDetail | undefined => {
      const measures = listAt(body, 'measures').flatMap((measure) => nameAt(measure, 'name') ?? []);
      if (measures.some((measure) => name === measure || name === measure + COMPARED)) return undefined;
      return {
        message: `No query could run this. ${quote(name)} is neither a measure nor a dimension that is shown.`,
        hint: 'Order by one of those.',
      };
    };
    refer(place, { rule: RULE, target: { type: 'dataset', name: dataset }, check });
  });

export const inputsInvalid = ({ measures }: DatasetBody): Flaw[] =>
  measures.flatMap(({ name, derived }, at) => {
    const about = { rule: RULE, path: `measures.${at}.derived.of`, target: name };
    if (derived?.op === 'ratio' && derived.of.length !== 2)
      return { ...about, message: 'A ratio is of two measures.', hint: 'Name the dividend, and then the divisor.' };
    const isWide = (derived?.of.length ?? 0) > FIGURE_LIMITS.measures;
    return isWide ? { ...about, message: TOO_MANY_INPUTS, hint: 'Derive it in steps.' } : [];
  });
