import fc from 'fast-check';
import { mergeJson, rebaseJson } from '@metaledger/json';
import { seed } from '../support/seed';

const value = fc.record({ label: fc.constantFrom('x', 'y', null), size: fc.nat(1) }, { requiredKeys: [] });
const entries = fc.uniqueArray(fc.tuple(fc.constantFrom(...'abcde'), value), { selector: ([key]) => key });
const bodies = fc.record({
  fields: entries.map(Object.fromEntries),
  widgets: entries.map((list) => list.map(([id, rest]) => ({ id, ...rest }))),
  tags: fc.array(fc.nat(1), { maxLength: 2 }),
});

/** A few steps away from a body: each sets, removes or moves one entry. */
const edits = fc.array(fc.tuple(fc.boolean(), fc.constantFrom(...'abcdefg'), fc.option(value), fc.nat(5)), {
  maxLength: 3,
});

function edited(body, steps) {
  const lists = [Object.entries(body.fields), body.widgets.map(({ id, ...rest }) => [id, rest])];
  for (const [ofWidgets, key, next, place] of steps) {
    const list = lists[Number(ofWidgets)];
    const at = list.findIndex(([other]) => other === key);
    if (at >= 0) list.splice(at, 1);
    if (next) list.splice(place > 1 && at >= 0 ? at : place, 0, [key, next]);
  }
  return { ...body, fields: Object.fromEntries(lists[0]), widgets: lists[1].map(([id, rest]) => ({ id, ...rest })) };
}

it("gives the change's body when nothing else has changed", () => {
  fc.assert(
    fc.property(bodies, bodies, (base, change) => {
      const settle = jest.fn();
      expect(JSON.stringify(mergeJson(base, change, structuredClone(base), { settle }))).toBe(JSON.stringify(change));
      expect(settle).not.toHaveBeenCalled();
    }),
    { seed },
  );
});

it('gives the same body in either order, apart from the order of what was added', () => {
  fc.assert(
    fc.property(bodies, edits, edits, (base, ...steps) => {
      const [one, other] = steps.map((own) => edited(base, own));
      const [settle, settleBack] = [jest.fn(), jest.fn()];
      const results = [mergeJson(base, one, other, { settle }), mergeJson(base, other, one, { settle: settleBack })];
      expect(settle.mock.calls.length > 0).toBe(settleBack.mock.calls.length > 0);
      fc.pre(settle.mock.calls.length === 0);
      const [first, second] = results.map(({ fields, widgets }) => ({
        fields,
        widgets: Object.fromEntries(widgets.map((widget) => [widget.id, widget])),
        oldFields: Object.keys(fields).filter((key) => key in base.fields),
        oldWidgets: widgets.map(({ id }) => id).filter((id) => base.widgets.some((widget) => widget.id === id)),
      }));
      expect(first).toEqual(second);
    }),
    { seed, numRuns: 1000 },
  );
});

it('keeps its conflicts, and all that the preview showed, when it starts again from the live body', () => {
  fc.assert(
    fc.property(bodies, edits, edits, (base, ...steps) => {
      const [change, live] = steps.map((own) => edited(base, own));
      const merge = (from, own) => {
        const paths = new Set<string>();
        return { body: mergeJson(from, own, live, { settle: ({ path }) => (paths.add(path), 'change') }), paths };
      };
      const preview = merge(base, change);
      const again = merge(rebaseJson(base, change, live, preview.paths), preview.body);
      expect(again).toEqual(preview);
    }),
    { seed, numRuns: 3000 },
  );
});
