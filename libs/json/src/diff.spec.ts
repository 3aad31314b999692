import { diffJson } from './diff';

const named = (...ids) => ({ widgets: ids.map((id) => ({ id })) });

it('matches entries by their keys, and gives their places', () => {
  expect(diffJson(named('a', 'b', 'c'), { widgets: [{ id: 'b' }, { id: 'c', title: 'C' }, { id: 'd' }] })).toEqual({
    added: [
      { path: 'widgets.1.title', value: 'C' },
      { path: 'widgets.2', value: { id: 'd' } },
    ],
    removed: [{ path: 'widgets.0', value: { id: 'a' } }],
    changed: [],
  });
});

it('shows a move as one change of order', () => {
  expect(diffJson(named('a', 'b'), named('b', 'a'))).toEqual({
    added: [],
    removed: [],
    changed: [{ path: 'widgets', from: ['a', 'b'], to: ['b', 'a'] }],
  });
});

it('matches options by their values, and other lists by their places and their common end', () => {
  const options = (...values) => ({ options: values.map((value) => ({ value, label: value })) });
  expect(diffJson(options('a', 'b'), options('b')).changed).toEqual([]);
  expect(diffJson({ tags: ['a', 'b', 'c'] }, { tags: ['b', 'c'] })).toEqual({
    added: [],
    removed: [{ path: 'tags.0', value: 'a' }],
    changed: [],
  });
  expect(diffJson({ filter: ['stage', '=', 'won'] }, { filter: ['stage', '!=', 'won'] }).changed).toEqual([
    { path: 'filter.1', from: '=', to: '!=' },
  ]);
});
