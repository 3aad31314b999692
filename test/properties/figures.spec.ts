import fc from 'fast-check';
import { ok } from '../support/client';
import { useNodes } from '../support/in-process';
import { describeIf } from '../support/programs';
import { seed } from '../support/seed';
import {
  DEAL_FIELDS,
  DEALS,
  direction,
  filter,
  FIRM_FIELDS,
  FIRMS,
  NUMBERS,
  placesIn,
  TEXTS,
  VIEWS,
  zone,
} from './deals';
import { figuresOf } from './figure-model';

const sandbox = useNodes();
const RUNS = Number(process.env.METALEDGER_TEST_RUNS ?? 80);

const maybe = (arbitrary) => fc.option(arbitrary, { nil: undefined, freq: 2 });
const mostly = (arbitrary) => fc.oneof(fc.constant({ $and: [] }), arbitrary);

const GROUPED = [...TEXTS, 'at', 'day', 'won', 'band', 'tags', 'firm', 'amount', 'total', 'is_half'];
const DIMENSIONS = GROUPED.map((field) => ({ name: `by_${field.replace('.', '_')}`, field }));

const aggregated = fc.oneof(
  fc.record({ aggregate: fc.constantFrom('sum', 'avg', 'min', 'max'), field: fc.constantFrom(...NUMBERS) }),
  fc.record({ aggregate: fc.constantFrom('min', 'max'), field: fc.constantFrom('at', 'day') }),
  fc.record({
    aggregate: fc.constantFrom('count', 'count_distinct'),
    field: fc.constantFrom(...NUMBERS, ...TEXTS, 'won', 'firm', 'at'),
  }),
  fc.constant({ aggregate: 'count' }),
);
const summed = fc.record({ aggregate: fc.constantFrom('sum', 'avg'), field: fc.constantFrom(...NUMBERS) });
const derived = fc.record({
  derived: fc.record({ op: fc.constantFrom('ratio', 'sum', 'difference', 'product'), of: fc.constant(['one', 'two']) }),
});
const measure = (name, kind) => fc.tuple(kind, maybe(filter)).map(([how, filter]) => ({ name, ...how, filter }));

const dataset = fc.record({
  name: fc.constant('deals'),
  label: fc.constant('Deals'),
  object: fc.constant('deal'),
  filter: mostly(filter),
  dimensions: fc.constant(DIMENSIONS),
  measures: fc.tuple(
    measure('one', summed),
    measure('two', summed),
    measure('any', aggregated),
    measure('both', derived),
  ),
});

const selection = fc
  .shuffledSubarray(
    DIMENSIONS.map(({ name }) => name),
    { maxLength: 3 },
  )
  .chain((dimensions) =>
    fc.record({
      measures: fc.constant(['any', 'one', 'both']),
      dimensions: fc.constant(dimensions),
      runtimeFilter: mostly(filter),
      dateGranularity: maybe(fc.constantFrom('day', 'week', 'month', 'quarter', 'year')),
      timezone: zone,
      order: fc.dictionary(fc.constantFrom('any', 'one', ...dimensions), direction, { maxKeys: 2 }),
      offset: maybe(fc.nat(3)),
      limit: maybe(fc.integer({ min: 1, max: 12 })),
      totals: fc.record({ groupings: fc.array(fc.subarray(dimensions), { maxLength: 2 }) }),
    }),
  );

const labelOf = (field, raw) => (field === 'firm' && FIRMS.find(({ id }) => id === raw)?.title) || raw;

/** The model divides in doubles. Sums, counts and extremes must be equal to the last digit. */
const nearly = (rows, inexact) =>
  rows.map((row) => ({
    ...row,
    ...Object.fromEntries(
      inexact.flatMap((name) => (row[name] === null ? [] : [[name, expect.closeTo(row[name], 6)]])),
    ),
  }));

for (const { title, available, open } of placesIn(sandbox)) {
  describeIf(available)(title, () => {
    it('answer any selection as a plain model does', async () => {
      const { api, define } = await open();
      await define('firm', FIRM_FIELDS);
      await define('deal', DEAL_FIELDS);
      ok(await api.post('/data/firm/createMany', FIRMS));
      ok(await api.post('/data/deal/createMany', DEALS));
      let groups = 0;
      const property = fc.asyncProperty(dataset, selection, async (dataset, selection) => {
        const wanted = figuresOf(VIEWS, dataset, selection, labelOf);
        const inexact = [
          'both',
          ...dataset.measures.flatMap(({ name, aggregate }) => (aggregate === 'avg' && name !== 'two' ? name : [])),
        ];
        const { rows, drillRawRows, totals } = ok(await api.post('/analytics/dataset/query', { dataset, selection }));
        expect({ rows, drillRawRows, totals }).toEqual({
          ...wanted,
          rows: nearly(wanted.rows, inexact),
          totals: wanted.totals.map((total) => ({ ...total, rows: nearly(total.rows, inexact) })),
        });
        groups += rows.length;
      });
      await fc.assert(property, { seed, numRuns: RUNS });
      expect(groups).toBeGreaterThan(RUNS);
    }, 120_000);
  });
}
