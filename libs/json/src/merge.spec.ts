import { mergeJson } from './merge';

function merge(base, change, live) {
  const conflicts = [];
  const merged = mergeJson(base, change, live, { settle: ({ path }) => (conflicts.push(path), 'change') });
  return conflicts.length > 0 ? { conflicts } : merged;
}

const [a, b, c] = ['a', 'b', 'c'].map((id) => ({ id }));

it.each([
  ['keys of a map', { x: 1 }, { x: 1, y: 2 }, { x: 3 }, { x: 3, y: 2 }],
  ['the same edit on both sides', { x: 1 }, { x: 2, y: 1 }, { x: 2 }, { x: 2, y: 1 }],
  ['two additions to a list', [a], [a, b], [a, c], [a, c, b]],
  ['an insertion and a removal', [a, c], [b, a, c], [a], [b, a]],
  ['a move and an edit', [a, b], [b, a], [{ id: 'a', x: 1 }, b], [b, { id: 'a', x: 1 }]],
  ['a list that both sides start', {}, { l: [a] }, { l: [b] }, { l: [b, a] }],
  [
    'columns that are names',
    { columns: ['a'] },
    { columns: ['a', { field: 'b' }] },
    { columns: ['a', 'c'] },
    { columns: ['a', 'c', { field: 'b' }] },
  ],
])('merges %s', (_, base, change, live, merged) => {
  expect(JSON.stringify(merge(base, change, live))).toBe(JSON.stringify(merged));
});

it.each([
  ['two values', { x: 1 }, { x: 2 }, { x: 3 }, 'x'],
  ['an edit and a removal', [a], [{ id: 'a', x: 1 }], [], 'a'],
  ['null and absence', { x: 1 }, { x: null }, {}, 'x'],
  ['two orders', [a, b, c], [b, a, c], [a, c, b], ''],
  ['two filters', { f: ['s', '=', 'x'] }, { f: ['s', '=', 'y'] }, { f: ['s', '=', 'z'] }, 'f'],
  ['lists whose keys repeat', { l: [a] }, { l: [a, a] }, { l: [a, b] }, 'l'],
  ['lists whose keys used to repeat', { l: [a, a, b] }, { l: [a, b] }, { l: [a, c] }, 'l'],
])('finds a conflict between %s', (_, base, change, live, path) => {
  expect(merge(base, change, live)).toEqual({ conflicts: [path] });
});
