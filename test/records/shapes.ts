import { ok } from '../support/client';

/** Short ways to write objects, and to use their records. */
export const number = { type: 'number' };
export const plain = (name, fields, more = {}) => ({ name, fields, ...more });
export const ofTenants = (name, fields) => plain(name, fields, { tenancy: { enabled: true } });

export const create = async (api, name, record) => ok(await api.post(`/data/${name}`, record)).record;
export const rows = async (api, name) => ok(await api.get(`/data/${name}?sort=id`)).records;
export const renameField = async (api, name, field, to, query = '') =>
  ok(await api.post(`/meta/object/${name}/rename${query}`, { field, to }));
export const rules = ({ body }) => [...new Set((body.issues ?? body.advisories ?? []).map(({ rule }) => rule))];

export async function openChange(api, name) {
  ok(await api.post('/changes', { name }));
  return `?change=${name}`;
}

/** A state machine on `stage`, whose records start as `new` and go on to one other state. */
export const fromNewTo = (state) => ({
  name: 'flow',
  type: 'state_machine',
  message: 'No',
  field: 'stage',
  initialStates: ['new'],
  transitions: { new: [state] },
});

export const ALL = { allowRead: true, allowCreate: true, allowEdit: true, allowDelete: true };
export const READ = { allowRead: true };
export const HIDDEN = { readable: false };
export const OPEN = { sharingModel: 'public_read_write' };
export const rowRule = (object, operation, using, more = {}) => ({
  name: `${operation}_rule`,
  object,
  operation,
  using,
  ...more,
});
export const under = (reference) => ({ type: 'master_detail', reference });
export const sumOf = (object, field, filter?) => ({
  type: 'summary',
  summaryOperations: { object, field, function: 'sum', filter },
});
