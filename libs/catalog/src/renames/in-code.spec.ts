import { placementOf } from '../identity/storage';
import { extension, text } from '../testing/bodies';
import { deployment, given, save } from '../testing/given';

const from = (renamedFrom) => ({ ...text, renamedFrom });
const part = (fields, more = {}) => deployment({ objects: [{ name: 'part', fields, ...more }] });

/** The keys of the fields that are not their names. */
function columnsAfter(...steps) {
  const { catalog } = given(...steps);
  return placementOf(catalog, catalog.served({ type: 'object', name: 'part' }).definition.body).columns;
}

const first = part({ price: text });
const second = part({ cost: from('price'), price: text });
const moved = { cost: 'price', price: 'price$1' };

it('keeps each field what it is once the keys are gone, and once the renamed one is', () => {
  expect(columnsAfter(first, second, part({ cost: text, price: text }))).toEqual(moved);
  expect(columnsAfter(first, second, part({ price: text }, { label: 'Later' }))).toEqual({ price: 'price$1' });
});

it('gives a name that was given up to a newcomer', () => {
  expect(columnsAfter(first, part({ cost: from('price') }), part({ cost: text, price: text }))).toEqual(moved);
});

it('rolls back, also to a mended form of the earlier code, and forward again', () => {
  const mended = part({ price: text }, { label: 'Mended' });
  expect([
    columnsAfter(first, second, first),
    columnsAfter(first, second, first, mended),
    columnsAfter(first, part({ cost: from('price') }), mended),
  ]).toEqual([{}, {}, {}]);
  for (const later of [
    second,
    part({ cost: from('price'), price: text }, { label: 'Later' }),
    part({ cost: text, price: text }),
  ])
    expect(columnsAfter(first, second, first, mended, later)).toEqual(moved);
});

it('gives a stored field back its own values when the code that hid it has gone', () => {
  const renamed = part({ cost: from('price') });
  expect(
    columnsAfter(first, renamed, save('object_extension', extension('part', { price: text })), first, renamed),
  ).toEqual(moved);
});

it('agrees with a log that started with the later code', () => {
  expect(columnsAfter(second)).toEqual(moved);
});
