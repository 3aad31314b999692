import { formula, lookup, text } from '../../libs/catalog/src/testing/bodies';
import { ok } from '../support/client';
import { OPEN, plain, sumOf } from './shapes';

/** A small app with figures that are easy to add up. */

const options = [
  { value: 'won', label: 'Closed won' },
  { value: 'open', label: 'Pending' },
];

export const FIRM = plain('firm', { name: text, region: text, volume: sumOf('deal', 'amount') }, OPEN);
export const DEAL = plain(
  'deal',
  {
    stage: { type: 'select', options },
    amount: { type: 'currency' },
    taxed: formula('record.amount * 1.25'),
    closes: { type: 'date' },
    signed: { type: 'datetime' },
    firm: lookup('firm'),
  },
  OPEN,
);

export const REVENUE = {
  name: 'revenue',
  label: 'Revenue',
  aggregate: 'sum',
  field: 'amount',
  format: '0,0.00',
  currency: 'EUR',
};

export const sales = (revenue: object = REVENUE) => ({
  name: 'sales',
  label: 'Sales',
  object: 'deal',
  dimensions: [
    ...['stage', 'firm', 'signed'].map((name) => ({ name, field: name })),
    { name: 'month', field: 'closes', dateGranularity: 'month' },
    { name: 'region', field: 'firm.region' },
  ],
  measures: [revenue, { name: 'deals', aggregate: 'count' }, { name: 'gross', aggregate: 'sum', field: 'taxed' }],
});

export const figure = (id, more = {}) => ({ id, dataset: 'sales', values: ['revenue'], ...more });
export const board = (widgets = [figure('all')], more = {}) => ({ name: 'board', label: 'Board', widgets, ...more });

export async function loadSales(api, definer = api, more = {}) {
  const objects = [FIRM, DEAL].map((object) => ({ ...object, ...more }));
  ok(await definer.post('/apply', { objects, datasets: [sales()], dashboards: [board()] }));
  const firms = [
    { id: 'a', name: 'Quay', region: 'north' },
    { id: 'b', name: 'Quay', region: 'south' },
  ];
  ok(await api.post('/data/firm/createMany', firms));
  ok(
    await api.post('/data/deal/createMany', [
      { stage: 'won', amount: 1000.1, closes: '2025-02-10', firm: 'a', signed: '2025-10-25T22:30:00Z' },
      { stage: 'won', amount: 20.2, closes: '2025-03-31', firm: 'b', signed: '2025-10-26T22:30:00Z' },
      { stage: 'open', amount: 300, closes: '2025-03-01', firm: 'b', signed: '2025-10-26T23:30:00Z' },
      { stage: 'open', amount: 4, closes: '2024-03-05' },
    ]),
  );
  return api;
}
