import { evaluate, memberOf } from './evaluation';
import { parseExpression } from './expression';
import { EXPRESSION_LIMITS } from './limits';
import { Day, NotComputed } from './values';

const RECORD = {
  qty: 3,
  price: 2.5,
  none: null,
  name: ' Ab ',
  due: new Day('2026-01-31'),
  midnight: new Date('2026-01-31T00:00:00Z'),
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
  ['[10.10 + 20.20, 0.3 - 0.1, 4.35 * 100, 1.1 * 1.1, 0.3 / 0.1, 0.7 % 0.1]', [30.3, 0.2, 435, 1.21, 3, 0]],
  ['1 / 3 * 3 == 1 && round(0.01 / 3 * 1.5, 2) == 0.01 && 1 / 3 < 0.33333333333333333334', true],
  ['[round(-10.125, 2), round(-2.5), round(1250, -2), round(-0.2), int(-1.9)]', [-10.13, -3, 1300, 0, -1]],
  [
    "string(9007199254740993 + 0.01) + ' ' + string(-double('0.1000000000000000001'))",
    '9007199254740993.01 -0.1000000000000000001',
  ],
  [
    "[daysBetween('2026-01-01T06:00Z', '2026-01-01T19:00Z'), daysBetween('2026-01-01T23:00Z', '2026-01-02T01:00Z')]",
    [0, 1],
  ],
  ['[max(record.none, 5), min(record.none, record.none), round(record.none), abs(record.none)]', [5, null, null, null]],
  [
    "['At ' + record.midnight, 'On ' + record.due, string(record.due + duration('24h'))]",
    ['At 2026-01-31T00:00:00.000Z', 'On 2026-01-31', '2026-02-01'],
  ],
  ["[joinNonEmpty(['a', record.tags], ','), record.due.substring(0, 4), size(record.due)]", ['a,x,y', '2026', 10]],
  ["[duration('1s') != null, duration('60s') == duration('1m'), string(duration('90s'))]", [true, true, '90s']],
  ["string(record.midnight - datetime('2026-01-31T00:00:01.5Z') + duration('0.25s'))", '-1.25s'],
  ["[now().getHours('+02:00'), now().getMinutes('-03:30'), now().getHours('Asia/Tokyo')]", [17, 30, 0]],
  ["'Ärger Ω'.lowerAscii() + 'straße'.upperAscii()", 'Ärger ΩSTRAßE'],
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
