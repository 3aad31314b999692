import { evaluate, memberOf } from './evaluation';
import { parseExpression } from './expression';
import { EXPRESSION_LIMITS } from './limits';
import { NotComputed } from './values';

const RECORD = {
  qty: 3,
  price: 2.5,
  none: null,
  name: ' Ab ',
  due: new Date('2026-01-31'),
  tags: ['x', 'y'],
  big: 'a'.repeat(100_000),
};

const valueOf = (source) =>
  evaluate(parseExpression(source), {
    now: new Date('2026-03-10T15:00:00Z'),
    budget: { stepsLeft: EXPRESSION_LIMITS.expressionSteps },
    read: ({ names }) => names.slice(1).reduce(memberOf, RECORD),
  });

it.each([
  ['record.qty * record.price + 1 - 7 / 2', 5],
  ['round(1.005, 2) + round(2.5) + floor(-0.5) + ceil(0.1) + abs(-1)', 5.01],
  ['[min(2, 1.5, 3), max(record.qty, 4), -record.qty, 7 % 4]', [1.5, 4, -3, 3]],
  ['daysBetween(record.due, today())', 38],
  [
    '[addMonths(record.due, 1), addDays(record.due, 1), daysFromNow(1), daysAgo(1), date(now())].map(d, string(d))',
    ['2026-02-28', '2026-02-01', '2026-03-11', '2026-03-09', '2026-03-10'],
  ],
  ["record.due == '2026-01-31' && record.due < '2026-02-01' && datetime('2026-03-10T16:00+01:00') == now()", true],
  ["record.due + duration('24h') > record.due && record.due.getFullYear() == 2026", true],
  ["upper(trim(record.name)) + lower('C') + joinNonEmpty([record.none, ' ', 'd', 1], '-')", 'ABcd-1'],
  ["[isBlank(' '), isEmpty(' '), isBlank(record.none), isBlank(0), isEmpty([])]", [true, false, true, false, true]],
  ["[len('😀'), len(record.tags), size(record.name), coalesce(record.none, null, 0)]", [1, 2, 4, 0]],
  ["contains(record.tags, 'x') && record.name.contains('A') && startsWith('ab', 'a') && !endsWith('ab', 'a')", true],
  ["matches('AB-12', '^[A-Z]+-\\\\d+$') && 'ab'.matches('(?i)B')", true],
  ["[has(record.none), has(record.absent), record.none.deep == null, 'y' in record.tags]", [true, false, true, true]],
  ['record.none > 1 || true', true],
  [
    "[[1, 2, 3].filter(n, n > 1).map(n, n * 2), [1, 2].exists_one(n, n > 1), {'a': 1}.all(k, k == 'a')]",
    [[4, 6], true, true],
  ],
  ['cel.bind(x, record.name.substring(1, 3), x + x) + string(record.price)', 'AbAb2.5'],
])('computes %s', (source, expected) => expect(valueOf(source)).toEqual(expected));

it.each([
  'record.none + 1',
  'record.qty / 0',
  'record.none > 1',
  'record.none ? 1 : 2',
  'addDays(record.due, 1e15)',
  'double(record.name)',
])('cannot compute %s', (source) => expect(valueOf(source)).toBeInstanceOf(NotComputed));

const TEN = '[0,1,2,3,4,5,6,7,8,9]';

it.each([
  ['nested loops', `${`${TEN}.all(n, `.repeat(12)}true${')'.repeat(12)}`],
  ['a text that doubles', `['ab']${'.map(s, s + s)'.repeat(40)}`],
  ['a list that doubles', `[[1]]${'.map(l, [l, l])'.repeat(40)}`],
  ['a long join', "record.big.split('').join(record.big)"],
  ['a long search', "record.big.lastIndexOf(record.big.substring(50000) + 'b')"],
  ['a long duration', 'duration(record.big)'],
])('runs out of steps on %s', (_, source) =>
  expect(valueOf(source)).toMatchObject({ reason: expect.stringContaining('limit') }),
);

it('runs a pattern that would never end in a backtracking engine', () => {
  expect(valueOf("matches(record.big + '!', '^(a+)+$')")).toBe(false);
});
