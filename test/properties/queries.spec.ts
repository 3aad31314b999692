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
import { matches, sorted, summaryOf } from './query-model';

const sandbox = useNodes();
const RUNS = Number(process.env.METALEDGER_TEST_RUNS ?? 120);

const orderBy = fc.array(
  fc.record({
    field: fc.constantFrom(...NUMBERS, ...TEXTS, 'at', 'day', 'won', 'band', 'is_half', 'timing'),
    order: direction,
    alphabetical: fc.boolean(),
  }),
  { maxLength: 2 },
);

for (const { title, available, open } of placesIn(sandbox)) {
  describeIf(available)(title, () => {
    it('filter, sort and add up as a plain model does', async () => {
      const { api, define } = await open();
      await define('firm', FIRM_FIELDS);
      await define('deal', DEAL_FIELDS);
      ok(await api.post('/data/firm/createMany', FIRMS));
      const { records } = ok(await api.post('/data/deal/createMany', DEALS));
      expect(VIEWS).toMatchObject(
        records.map((record) => Object.fromEntries(Object.keys(DEAL_FIELDS).map((name) => [name, record[name]]))),
      );

      const pages = fc.asyncProperty(filter, orderBy, zone, fc.nat(3), async (where, orderBy, timezone, offset) => {
        const page = ok(
          await api.post('/data/deal/query', { where, orderBy, timezone, offset, limit: 20, fields: ['id'] }),
        );
        const wanted = sorted(
          VIEWS.filter((view) => matches(view, where, timezone)),
          orderBy,
        ).map(({ id }) => id);
        expect([page.records.map(({ id }) => id), page.total]).toEqual([
          wanted.slice(offset, offset + 20),
          wanted.length,
        ]);
      });
      await fc.assert(pages, { seed, numRuns: RUNS });

      const operation = fc.constantFrom('sum', 'avg', 'min', 'max', 'count');
      const sums = fc.asyncProperty(
        operation,
        fc.constantFrom(...NUMBERS),
        filter,
        direction,
        zone,
        async (operation, field, filter, order, timezone) => {
          const summaryOperations = { object: 'deal', function: operation, field, filter };
          await define('firm', { ...FIRM_FIELDS, figure: { type: 'summary', scale: 2, summaryOperations } });
          const wanted = FIRMS.map(({ id }) => {
            const deals = VIEWS.filter((view) => view.firm === id && matches(view, filter, timezone));
            return {
              id,
              figure: summaryOf(
                operation,
                deals.map((deal) => deal[field]),
              ),
            };
          });
          const orderBy = [{ field: 'figure', order }];
          const firms = async (where?) =>
            ok(await api.post('/data/firm/query', { where, orderBy, timezone, fields: ['figure'] })).records;
          expect(await firms()).toEqual(sorted(wanted, orderBy));
          const { figure } = wanted.at(-1)!;
          expect(await firms({ figure })).toEqual(sorted(wanted, orderBy).filter((firm) => firm.figure === figure));
        },
      );
      await fc.assert(sums, { seed, numRuns: RUNS / 4 });
    }, 120_000);
  });
}
