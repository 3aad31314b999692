/** Small valid bodies for tests. */

export const text = { type: 'text' };
export const lookup = (reference) => ({ type: 'lookup', reference });

export const object = (name, more = {}) => ({ name, fields: { title: text, amount: { type: 'number' } }, ...more });

export const invoiceOn = (name, more = {}) => object('invoice', { datasource: name, ...more });

export const datasource = (name, more = {}) => ({ name, driver: 'memory', config: {}, ...more });

export const externalDatasource = (name, more = {}) =>
  datasource(name, { schemaMode: 'external', external: {}, ...more });

export const dataset = (name, on, more = {}) => ({
  name,
  label: name,
  object: on,
  dimensions: [{ name: 'by_title', field: 'title' }],
  measures: [{ name: 'total', aggregate: 'sum', field: 'amount' }],
  ...more,
});

export const widget = (on, more = {}) => ({ id: 'chart', dataset: on, values: ['total'], ...more });

export const dashboard = (name, on, more = {}) => ({ name, label: name, widgets: [widget(on)], ...more });

export const page = (name, more = {}) => ({ name, label: name, ...more });

export const listView = (on, key, config = {}) => ({
  name: `${on}.${key}`,
  object: on,
  viewKind: 'list',
  config: { columns: ['title'], ...config },
});

export const manifest = (id, more = {}) => ({ id, name: id, version: '1.0.0', ...more });

export const formula = (expression, more = {}) => ({ type: 'formula', expression, ...more });
export const choice = (...values) => ({
  type: 'select',
  options: values.map((value) => ({ value, label: String(value) })),
});
export const dealWith = (fields, more = {}) =>
  object('deal', { fields: { ...object('deal').fields, ...fields }, ...more });
export const script = (condition, more = {}) => ({ name: 'rule', type: 'script', message: 'No.', condition, ...more });
export const flow = (nodes, edges = []) => ({
  name: 'process',
  label: 'Process',
  type: 'autolaunched',
  nodes: nodes.map(([type, config], at) => ({ id: `n${at}`, type, label: type, config })),
  edges,
});

export const divided = (name, fields = {}) =>
  object(name, { tenancy: { enabled: true }, fields: { ...object(name).fields, ...fields } });
export const shared = (name, fields = {}) => ({ ...divided(name, fields), tenancy: { enabled: false } });
export const extension = (on, fields, more = {}) => ({ name: on, extend: on, fields, ...more });
