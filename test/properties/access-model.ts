import fc from 'fast-check';
import { formula, lookup, text } from '../../libs/catalog/src/testing/bodies';
import { number, sumOf, under } from '../records/shapes';

/** Random permission sets over three objects, and in plain code what they should let a member do. */

const { array, constantFrom, option, record, subarray } = fc;
const maybe = (arbitrary) => option(arbitrary, { nil: undefined, freq: 2 });
const orNull = (arbitrary) => option(arbitrary, { freq: 4 });

export const OBJECTS = ['firm', 'deal', 'line'];
export const ME = '<me>';

const FIELDS = {
  firm: {
    title: text,
    region: text,
    amount: number,
    total: sumOf('deal', 'amount'),
    double: formula('record.amount * 2'),
  },
  deal: { title: text, region: text, amount: number, firm: lookup('firm'), cap: formula('record.firm.amount') },
  line: { title: text, region: text, amount: number, deal: under('deal') },
};

/** Each condition in CEL, and as a function of the row, the user and all rows. */
const CONDITIONS = {
  'region == current_user.region': (row, user) => user.region !== undefined && row.region === user.region,
  '!(region == current_user.region)': (row, user) => user.region !== undefined && row.region !== user.region,
  "record.region in ['north', 'east'] || amount > 2": (row) => ['north', 'east'].includes(row.region) || row.amount > 2,
  '!(amount >= 2)': (row) => row.amount !== null && row.amount < 2,
  'amount * 2 > current_user.level': (row, user) =>
    user.level !== undefined && row.amount !== null && row.amount * 2 > user.level,
  "owner_id = current_user.id OR region <> 'south'": (row) => row.owner_id === ME || row.region !== 'south',
  "'boss' in current_user.positions || region == null": (row, user) =>
    user.positions.includes('boss') || row.region === null,
};
const THROUGH_FIRM = "firm.region == 'north'";
const holds = (condition, row, user, data) =>
  condition === THROUGH_FIRM
    ? data.firm.find(({ id }) => id === row.firm)?.region === 'north'
    : CONDITIONS[condition](row, user);

const condition = constantFrom(...Object.keys(CONDITIONS));
const mostly = constantFrom(true, true, true, false);
const rarely = constantFrom(false, false, false, false, true);
const scope = constantFrom(undefined, undefined, 'unit', 'org');
const grant = record({
  ...{ allowRead: mostly, allowCreate: mostly, allowEdit: mostly, allowDelete: mostly, allowTransfer: rarely },
  ...{ viewAllRecords: rarely, modifyAllRecords: rarely, readScope: scope, writeScope: scope },
});
const operation = constantFrom('all', 'select', 'insert', 'update', 'delete');
const rowRule = constantFrom('*', ...OBJECTS).chain((object) =>
  record({
    name: constantFrom('rule'),
    object: constantFrom(object),
    operation,
    using: object === 'deal' ? fc.oneof(condition, constantFrom(THROUGH_FIRM)) : condition,
    check: maybe(condition),
    positions: constantFrom([], [], ['boss']),
  }),
);
const set = record({
  objects: record({ firm: grant, deal: grant, line: grant }),
  fields: fc.dictionary(
    constantFrom('firm.amount', 'firm.region', 'deal.amount', 'deal.title', 'line.amount'),
    constantFrom(
      { readable: false },
      { readable: false },
      { readable: true, editable: false },
      { readable: true, editable: true },
    ),
    { maxKeys: 2 },
  ),
  rowLevelSecurity: array(rowRule, { maxLength: 2 }),
});
const sharingModel = constantFrom(undefined, 'private', 'public_read', 'public_read_write');
const sharingRule = record({
  object: constantFrom(...OBJECTS),
  condition,
  accessLevel: constantFrom('read', 'edit'),
  sharedWith: constantFrom(
    { type: 'position', value: 'boss' },
    { type: 'user', value: ME },
    { type: 'team', value: 'boss' },
  ),
});

export const policy = record({
  models: record({ firm: sharingModel, deal: sharingModel, line: constantFrom('controlled_by_parent') }),
  sets: array(set, { minLength: 1, maxLength: 2 }),
  sharing: array(sharingRule, { minLength: 2, maxLength: 2 }),
  user: record({
    positions: subarray(['boss']),
    region: maybe(constantFrom('north', 'south')),
    level: maybe(constantFrom(3)),
  }),
});

export const values = record({
  title: constantFrom('oak', 'elm'),
  region: orNull(constantFrom('north', 'south', 'east')),
  amount: orNull(constantFrom(1, 2, 3)),
  owner_id: constantFrom(ME, 'other'),
});
const rowsOf = (prefix, link?) =>
  array(fc.tuple(values, orNull(constantFrom(0, 1, 2, 3))), { minLength: 4, maxLength: 4 }).map((rows) =>
    rows.map(([row, to], at) => ({
      id: `${prefix}${at}`,
      ...row,
      ...(link && { [link]: to === null ? null : `${link[0]}${to}` }),
    })),
  );
export const data = record({ firm: rowsOf('f'), deal: rowsOf('d', 'firm'), line: rowsOf('l', 'deal') });

export const bundleOf = ({ models, sets, sharing }) => ({
  objects: OBJECTS.map((name) => ({ name, fields: FIELDS[name], sharingModel: models[name] })),
  permissions: sets.map((one, at) => ({ name: `set_${at}`, ...one })),
  sharing_rules: sharing.map((one, at) => ({ name: `share_${at}`, ...one })),
});

export class AccessModel {
  constructor(
    private readonly policy,
    public data,
  ) {}

  private any = (object, test) => this.policy.sets.some(({ objects }) => test(objects[object]));

  may(object, action) {
    const key = `allow${action[0].toUpperCase()}${action.slice(1)}`;
    const isGranted = this.any(object, (one) => one[key] || (action === 'transfer' && one.modifyAllRecords));
    return isGranted && (!['edit', 'delete'].includes(action) || this.may(object, 'read'));
  }

  private votes = (key) => this.policy.sets.flatMap(({ fields }) => fields[key] ?? []);

  isHidden(object, field) {
    const input = { 'firm.double': 'firm.amount', 'firm.total': 'deal.amount', 'deal.cap': 'firm.amount' }[
      `${object}.${field}`
    ];
    const votes = this.votes(input ?? `${object}.${field}`);
    return votes.length > 0 && votes.every(({ readable }) => !readable);
  }

  isReadOnly(object, field) {
    const votes = this.votes(`${object}.${field}`);
    return votes.length > 0 && votes.every(({ editable }) => !editable);
  }

  passesRules(object, operation, row, isAfter = false) {
    const { sets, user } = this.policy;
    const rules = sets
      .flatMap(({ rowLevelSecurity }) => rowLevelSecurity)
      .filter((rule) => [object, '*'].includes(rule.object) && [operation, 'all'].includes(rule.operation))
      .filter(({ positions }) => positions.every((one) => user.positions.includes(one)));
    return (
      rules.length === 0 || rules.some(({ using, check }) => holds((isAfter && check) || using, row, user, this.data))
    );
  }

  writesAll = (object) => this.any(object, (one) => one.modifyAllRecords || one.writeScope === 'org');

  private isShared(object, row, action) {
    const { models, sharing, user } = this.policy;
    const isRead = action === 'read';
    if (models[object] === 'public_read_write' || (isRead && models[object] === 'public_read')) return true;
    if (
      isRead
        ? this.any(object, (one) => one.viewAllRecords || one.modifyAllRecords || one.readScope === 'org')
        : this.writesAll(object)
    )
      return true;
    const isFor = ({ type, value }) => type === 'user' || (type === 'position' && user.positions.includes(value));
    const rules = sharing.filter((rule) => rule.object === object && isFor(rule.sharedWith));
    if (rules.some((rule) => (isRead || rule.accessLevel === action) && holds(rule.condition, row, user, this.data)))
      return true;
    return object === 'line' && row.deal
      ? this.reaches('deal', this.find('deal', row.deal), isRead ? 'read' : 'edit')
      : row.owner_id === ME;
  }

  find = (object, id) => this.data[object].find((row) => row.id === id);

  reaches(object, row, action = 'read') {
    if (!row || !this.may(object, action) || (action !== 'read' && !this.reaches(object, row))) return false;
    return (
      this.isShared(object, row, action) &&
      this.passesRules(object, { read: 'select', edit: 'update', delete: 'delete' }[action], row)
    );
  }

  visible = (object) => this.data[object].filter((row) => this.reaches(object, row));

  shown(object, row) {
    const firm = this.visible('firm').find(({ id }) => id === row.firm);
    const deals = this.visible('deal').filter((deal) => deal.firm === row.id);
    const computed = {
      firm: { double: row.amount && row.amount * 2, total: deals.reduce((sum, { amount }) => sum + amount, 0) },
      deal: { cap: firm?.amount ?? null },
    }[object];
    return Object.fromEntries(
      Object.entries({ ...row, ...computed }).filter(([field]) => !this.isHidden(object, field)),
    );
  }

  /** The status of a write, which it then carries out. */
  write(object, id, sent) {
    const previous = sent.id ? undefined : this.find(object, id);
    if (!this.may(object, sent.id ? 'create' : 'edit')) return 403;
    if (!sent.id && !this.reaches(object, previous)) return 404;
    if (previous && !this.reaches(object, previous, 'edit')) return 403;
    const link = { deal: 'firm', line: 'deal' }[object];
    const start = previous ?? { title: null, region: null, amount: null, owner_id: ME, ...(link && { [link]: null }) };
    const changed = Object.keys(sent).filter((field) => sent[field] !== start[field]);
    if (changed.some((field) => this.isReadOnly(object, field))) return 403;
    if (previous && Object.keys(sent).some((field) => this.isHidden(object, field))) return 403;
    if (changed.includes('owner_id') && !this.may(object, 'transfer')) return 403;
    const row = { ...start, ...sent };
    const target = changed.includes(link) && row[link] !== null ? (this.find(link, row[link]) ?? false) : undefined;
    if (target !== undefined && !this.reaches(link, target)) return 400;
    if (object === 'line' && target && !this.writesAll(object) && !this.reaches('deal', target, 'edit')) return 403;
    if (
      previous &&
      object === 'line' &&
      changed.includes(link) &&
      !target &&
      !this.writesAll(object) &&
      row.owner_id !== ME
    )
      return 403;
    if (!this.passesRules(object, previous ? 'update' : 'insert', row, true)) return 403;
    if (this.may(object, 'read') && !this.passesRules(object, 'select', row)) return 403;
    this.data = { ...this.data, [object]: [...this.data[object].filter((other) => other !== previous), row] };
    return previous ? 200 : 201;
  }

  delete(object, id) {
    const row = this.find(object, id);
    if (!this.may(object, 'delete')) return 403;
    if (!this.reaches(object, row)) return 404;
    if (!this.reaches(object, row, 'delete')) return 403;
    if (this.data.deal.some((deal) => deal.firm === id && !this.reaches('deal', deal, 'edit'))) return 409;
    const left = (name) => this.data[name].filter((other) => other !== row && other.deal !== id);
    const deal = left('deal').map((one) => (one.firm === id ? { ...one, firm: null } : one));
    this.data = { firm: left('firm'), deal, line: left('line') };
    return 200;
  }
}
