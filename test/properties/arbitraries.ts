import fc from 'fast-check';

/** Few names, so that items meet: most references hit something, and many changes break something. */

const { constantFrom, record, subarray, oneof, option } = fc;
const maybe = (arbitrary) => option(arbitrary, { nil: undefined, freq: 2 });

export const ORGANIZATIONS = [undefined, 'north', 'south'];
const objectName = constantFrom('one', 'two');
const datasetName = constantFrom('sales', 'costs');
const fieldPath = constantFrom('id', 'a', 'a', 'b', 'link.a', 'link.link.b');
export const organization = constantFrom(undefined, ...ORGANIZATIONS);
export const packageId = constantFrom('app', 'kit');

const BODIES = {
  datasource: constantFrom({}, { schemaMode: 'external', external: {} }).map((mode) => ({
    name: 'erp',
    driver: 'memory',
    config: {},
    ...mode,
  })),
  object: fc
    .tuple(
      objectName,
      constantFrom(['a', 'b'], ['a', 'b'], ['a'], ['b']),
      maybe(objectName),
      constantFrom({}, {}, { datasource: 'erp' }, { datasource: 'erp', external: {} }),
    )
    .map(([name, fields, reference, binding]) => ({
      name,
      fields: {
        ...Object.fromEntries(fields.map((field) => [field, { type: 'text' }])),
        ...(reference && { link: { type: 'lookup', reference } }),
      },
      ...binding,
    })),
  dataset: fc
    .tuple(datasetName, objectName, fieldPath, subarray(['m', 'n'], { minLength: 1 }))
    .map(([name, object, field, measures]) => ({
      name,
      label: name,
      object,
      dimensions: [{ name: 'd', field }],
      measures: measures.map((measure) => ({ name: measure, aggregate: 'count' })),
    })),
  dashboard: fc.tuple(datasetName, constantFrom('m', 'n'), fieldPath).map(([dataset, measure, field]) => ({
    name: 'board',
    label: 'board',
    widgets: [{ id: 'w', dataset, values: [measure], filter: { [field]: 'x' } }],
  })),
  view: fc
    .tuple(objectName, fieldPath)
    .map(([object, field]) => ({ name: object, object, list: { columns: [field] } })),
};

const itemOf = (type) =>
  record({
    type: fc.constant(type),
    body: BODIES[type],
    organizationId: ['object', 'datasource'].includes(type) ? fc.constant(undefined) : organization,
  });

export const item = oneof(...['datasource', 'object', 'object', 'dataset', 'dataset', 'dashboard', 'view'].map(itemOf));

export const items = (minLength, maxLength) =>
  fc.uniqueArray(item, {
    minLength,
    maxLength,
    size: 'max',
    selector: ({ type, body, organizationId }) => `${type}/${body.name}/${organizationId}`,
  });
