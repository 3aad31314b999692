import fc from 'fast-check';
import { moveEntry, renameKey, setAt } from '../../apps/console/src/code/text-edits';
import { seed } from '../support/seed';

const keys = fc.constantFrom('a', 'b', 'c', 'a.b', 'x-"y"', '');
const values = fc.jsonValue({ maxDepth: 2 }).map((value) => JSON.parse(JSON.stringify(value)));
const maps = fc.uniqueArray(fc.tuple(keys, values), { selector: ([key]) => key, minLength: 1 });
const indents = fc.constantFrom('', '  ', '\t');
/** More digits than a parse would keep. */
const LONG = '12345678901234567890.10';

it("changes only what a form's edit names, whatever the layout of the text", () => {
  const edits = fc.constantFrom('set', 'remove', 'rename', 'move');
  fc.assert(
    fc.property(maps, indents, edits, fc.nat(), fc.nat(), values, (entries, indent, kind, one, other, value) => {
      const [from, to] = [one % entries.length, other % entries.length];
      const [key, old] = entries[from];
      const [edit, expected] = {
        set: [setAt(['fields', key], value), entries.toSpliced(from, 1, [key, value])],
        remove: [setAt(['fields', key], undefined), entries.toSpliced(from, 1)],
        rename: [renameKey(['fields', key], 'new "one"'), entries.toSpliced(from, 1, ['new "one"', old])],
        move: [moveEntry(['fields'], from, to), entries.toSpliced(from, 1).toSpliced(to, 0, [key, old])],
      }[kind];
      const text = JSON.stringify({ long: 0, fields: Object.fromEntries(entries), last: true }, null, indent);
      const edited = edit(text.replace('0', LONG));
      expect(edited).toContain(LONG);
      expect(JSON.stringify(JSON.parse(edited.replace(LONG, '0')))).toBe(
        JSON.stringify({ long: 0, fields: Object.fromEntries(expected), last: true }),
      );
    }),
    { seed, numRuns: 500 },
  );
});
