import {
  dashboard,
  dataset,
  datasource,
  dealWith,
  formula,
  lookup,
  object,
  widget,
} from '../../../../catalog/src/testing/bodies';
import { apply, given, save } from '../../../../catalog/src/testing/given';

const rule = 'dataset-not-runnable';

const FIELDS = {
  account: lookup('account'),
  supplier: lookup('supplier'),
  owner: { type: 'user' },
  extras: { type: 'json' },
  loud: formula('record.title'),
};

const { when } = given(
  apply({
    datasources: [datasource('erp')],
    objects: [object('account'), object('supplier', { datasource: 'erp' }), dealWith(FIELDS)],
    datasets: [dataset('metrics', 'deal', { dimensions: [{ name: 'loud', field: 'loud' }] })],
  }),
);

const by = (field, more = {}) => ({ dimensions: [{ name: 'by', field, ...more }] });
const count = { name: 'deals', aggregate: 'count' };

it.each([
  ["a path into the host's users", by('owner.name'), 'dimensions.0'],
  ['a dimension on JSON', by('extras'), 'dimensions.0'],
  ['months of a text', by('title', { dateGranularity: 'month' }), 'dimensions.0'],
  ['the largest of some JSON', { measures: [{ name: 'most', aggregate: 'max', field: 'extras' }] }, 'measures.0'],
  ['a number compared with a word', { filter: { amount: { $gt: 'much' } } }, 'filter'],
  [
    'a ratio of one measure',
    { measures: [count, { name: 'share', derived: { op: 'ratio', of: ['deals'] } }] },
    'measures.1.derived.of',
  ],
  [
    'a sum of too many measures',
    { measures: [count, { name: 'many', derived: { op: 'sum', of: Array(51).fill('deals') } }] },
    'measures.1.derived.of',
  ],
])('refuses a dataset with %s', (_, more, path) => {
  when(save('dataset', dataset('other', 'deal', more))).thenRefused('INVALID_METADATA', { rule, path });
});

it.each([
  ['a filter that leaves the datasource', { filter: { 'supplier.title': 'x' } }, 'widgets.0.filter'],
  ['an unknown comparison', { compareTo: { kind: 'nextYear' } }, 'widgets.0.compareTo'],
  ['an order by a dimension that it does not show', { options: { sortBy: 'loud' } }, 'widgets.0.options.sortBy'],
])('refuses a widget with %s', (_, more, path) => {
  const widgets = [widget('metrics', { dimensions: [], ...more })];
  when(save('dashboard', dashboard('board', 'metrics', { widgets }))).thenRefused('INVALID_METADATA', { rule, path });
});

it('accepts an order by a dimension that is shown, or by any measure', () => {
  const by = (id, sortBy) => widget('metrics', { id, dimensions: ['loud'], options: { sortBy } });
  const widgets = [by('one', 'loud'), by('other', widget('metrics').values[0])];
  when(save('dashboard', dashboard('board', 'metrics', { widgets }))).thenAdvises();
});

it('refuses more widgets than one request runs, and a report that is ordered by what it does not show', () => {
  const widgets = Array.from({ length: 101 }, (_, at) => widget('metrics', { id: `w${at}`, dimensions: [] }));
  when(save('dashboard', dashboard('board', 'metrics', { widgets }))).thenRefused('INVALID_METADATA', {
    rule,
    path: 'widgets',
  });
  const report = {
    name: 'list',
    label: 'List',
    dataset: 'metrics',
    values: widgets[0].values,
    order: [{ by: 'loud' }],
  };
  when(save('report', report)).thenRefused('INVALID_METADATA', { rule, path: 'order.0.by' });
});

it('refuses a formula that the database cannot work out, while a dataset groups by it', () => {
  when(save('object', dealWith({ ...FIELDS, loud: formula('upper(record.title)') }))).thenRefused('INVALID_METADATA', {
    rule,
    item: { type: 'dataset', name: 'metrics' },
  });
});
