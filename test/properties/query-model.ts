/** Deals and firms in memory, worked out as by hand. It shares no code with the product, and counts in whole cents. */

const cents = (amount) => BigInt(Math.round(amount * 100));

/** A quotient of whole numbers, with a half rounded away from zero. */
function divided(dividend: bigint, divisor: bigint) {
  const sign = dividend < 0n !== divisor < 0n ? -1n : 1n;
  const [top, bottom] = [dividend, divisor].map((part) => (part < 0n ? -part : part));
  return (sign * (2n * top + bottom)) / (2n * bottom);
}

const money = (count: bigint) => Number(count) / 100;
const dayNumber = (time) => Math.floor(Date.parse(time) / 86_400_000);

export function dealView(deal, firms) {
  const firm = firms.find(({ id }) => id === deal.firm);
  const { amount, qty, day, at } = deal;
  const cap = firm?.cap ?? null;
  return {
    ...deal,
    'firm.title': firm?.title ?? null,
    'firm.cap': cap,
    total: amount === null || qty === null ? null : money(divided(cents(amount) * cents(qty), 100n)),
    share: amount === null || !cap ? null : money(divided(cents(amount) * 10_000n, cents(cap))),
    padded: money(cents(amount ?? 0) + 10n),
    // A product of nothing fails, and no `coalesce` mends that.
    doubled: amount === null ? null : money(cents(amount) * 2n),
    band: amount === null ? null : amount > 10 ? 'high' : 'low',
    age: day === null || at === null ? null : dayNumber(at) - dayNumber(day),
    is_half: amount === null ? null : amount === 20.2,
    timing: day === null || at === null ? null : dayNumber(at) === dayNumber(day) ? 'same' : 'other',
    caption: [deal.title, firm?.title]
      .map((part) => part?.trim())
      .filter(Boolean)
      .join('/'),
  };
}

export const FORMULAS = {
  total: { expression: 'record.amount * record.qty', scale: 2 },
  share: { expression: 'record.amount / record.firm.cap * 100', scale: 2 },
  padded: { expression: 'coalesce(record.amount, 0) + 0.1' },
  doubled: { expression: 'coalesce(record.amount * 2, 0)' },
  band: { expression: "record.amount > 10 ? 'high' : 'low'" },
  age: { expression: 'daysBetween(record.day, record.at)' },
  is_half: { expression: 'record.amount / 2 == 10.1' },
  timing: { expression: "daysBetween(record.day, record.at) == 0 ? 'same' : 'other'" },
  caption: { expression: "joinNonEmpty([record.title, record.firm.title], '/')" },
};

export function summaryOf(operation, amounts) {
  const given = amounts.filter((amount) => amount !== null);
  const sum = given.reduce((total, amount) => total + cents(amount), 0n);
  if (operation === 'count') return amounts.length;
  if (operation === 'sum') return money(sum);
  if (given.length === 0) return null;
  return operation === 'avg' ? money(divided(sum, BigInt(given.length))) : Math[operation](...given);
}

const byBytes = (left, right) => Buffer.compare(Buffer.from(left), Buffer.from(right));
const order = (left, right) => (typeof left === 'string' ? byBytes(left, right) : Number(left) - Number(right));
const fold = (text) => text.toUpperCase().toLowerCase().replaceAll('ς', 'σ');
const dayIn = (time, timeZone) => new Date(time).toLocaleDateString('sv', { timeZone });

export function matches(row, filter, zone): boolean {
  if (filter.$and) return filter.$and.every((part) => matches(row, part, zone));
  if (filter.$or) return filter.$or.some((part) => matches(row, part, zone));
  if (filter.$not) return !matches(row, filter.$not, zone);
  const [[field, test]] = Object.entries(filter);
  const [[operator, operand]] = Object.entries(test as object);
  const value = row[field];
  if (operand?.$field) return row.day !== null && matches(row, { [field]: { [operator]: row.day } }, zone);
  const against = (other) => order(field === 'at' && other.length === 10 ? dayIn(value, zone) : value, other);
  const equals = (other) => {
    if (other === null || value === null) return other === value;
    return Array.isArray(value) ? value.includes(other) : against(other) === 0;
  };
  const has = (holds) => value !== null && holds();
  return {
    $eq: () => equals(operand),
    $ne: () => !equals(operand),
    $in: () => operand.some(equals),
    $nin: () => !operand.some(equals),
    $gt: () => has(() => against(operand) > 0),
    $gte: () => has(() => against(operand) >= 0),
    $lt: () => has(() => against(operand) < 0),
    $lte: () => has(() => against(operand) <= 0),
    $between: () => has(() => against(operand[0]) >= 0 && against(operand[1]) <= 0),
    $null: () => (value === null) === operand,
    $empty: () => (value === null || value.length === 0) === operand,
    $contains: () => has(() => value.includes(operand)),
    $notContains: () => !has(() => value.includes(operand)),
    $icontains: () => has(() => fold(value).includes(fold(operand))),
    $startsWith: () => has(() => value.startsWith(operand)),
    $endsWith: () => has(() => value.endsWith(operand)),
  }[operator]!();
}

const dictionary = new Intl.Collator('en');

/** Nulls are lowest, and the id breaks ties in the last term's direction. */
export function sorted(rows, terms) {
  const all = [...terms, { field: 'id', order: terms.at(-1)?.order }];
  const compare = (left, right, alphabetical) => {
    if (left === null || right === null) return Number(left !== null) - Number(right !== null);
    return (alphabetical && typeof left === 'string' && dictionary.compare(left, right)) || order(left, right);
  };
  return rows.toSorted((left, right) =>
    all.reduce(
      (found, { field, order, alphabetical }) =>
        found || compare(left[field], right[field], alphabetical) * (order === 'desc' ? -1 : 1),
      0,
    ),
  );
}
