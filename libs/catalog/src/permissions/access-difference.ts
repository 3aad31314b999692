import {
  Access,
  type Action,
  ACTIONS,
  describeReach,
  fieldOf,
  NO_ROWS,
  ObjectAccess,
  type ObjectBody,
  ReachMeaning,
  type RowTest,
} from '@metaledger/model';
import { actionsOf, actionsOn, describeRows } from './grants';

/** What holders gain and lose on an object, or on one field of it. */
export interface Difference {
  field?: string;
  gained: Action[];
  lost: Action[];
  /** For the actions that reach other records than before, which ones. */
  rows?: { action: Action; before: string; after: string }[];
}

/** One holder's access before a change, and after it. */
export type Sides = readonly [before: Access, after: Access];

const TESTS: Partial<Record<Action, RowTest[]>> = {
  read: ['read'],
  create: ['created'],
  edit: ['edit', 'edited'],
  delete: ['delete'],
};

/** An action is gained if it is allowed now, or may reach a record that it did not. A changed rule is both a gain and a loss. */
export function differencesOn(object: string, sides: Sides): Difference[] {
  const [before, after] = sides.map((access) => access.to(object));
  const [could = [], can = []] = [before, after].map((access) => (access ? actionsOf(access) : []));
  if (could.length + can.length === 0) return [];
  const whole: Required<Omit<Difference, 'field'>> = { gained: [], lost: [], rows: [] };
  for (const action of ACTIONS) {
    const [was, is] = [could.includes(action), can.includes(action)];
    let [gains, loses] = [is && !was, was && !is];
    for (const test of was || is ? (TESTS[action] ?? []) : []) {
      const [old, next] = [
        meaningOf(sides[0], was ? before : undefined, test),
        meaningOf(sides[1], is ? after : undefined, test),
      ];
      const [isWider, isNarrower] = [!old.covers(next), !next.covers(old)];
      if (!isWider && !isNarrower) continue;
      [gains, loses] = [gains || isWider, loses || isNarrower];
      if (action === 'transfer' || whole.rows.some((row) => row.action === action)) continue;
      const said = (access: ObjectAccess | undefined, may: boolean): string =>
        access && may ? describeRows(access, action) : describeReach(NO_ROWS);
      whole.rows.push({ action, before: said(before, was), after: said(after, is) });
    }
    if (gains) whole.gained.push(action);
    if (loses) whole.lost.push(action);
  }
  const kept = could.filter((action) => can.includes(action));
  const fields = before && after ? fieldDifferences(before, after, kept) : [];
  return [whole, ...fields].filter(({ gained, lost }) => gained.length + lost.length > 0);
}

const NOTHING: ObjectBody = { name: '', fields: {} };

const meaningOf = ({ resolve }: Access, access: ObjectAccess | undefined, test: RowTest): ReachMeaning =>
  new ReachMeaning(access?.reach(test) ?? NO_ROWS, access?.object ?? NOTHING, resolve);

/** An action that is gained or lost on the whole object is not listed again for each field. */
function fieldDifferences(before: ObjectAccess, after: ObjectAccess, kept: readonly Action[]): Difference[] {
  const words = kept.filter((action) => action !== 'create' || !kept.includes('edit'));
  const names = [before, after].flatMap(({ object, limits }) => [...Object.keys(object.fields), ...limits.keys()]);
  return [...new Set(names)].map((field) => {
    const [could = [], can = []] = [before, after].map((access) =>
      fieldOf(access.object, field) ? actionsOn(access, field).filter((action) => words.includes(action)) : [],
    );
    return {
      field,
      gained: can.filter((one) => !could.includes(one)),
      lost: could.filter((one) => !can.includes(one)),
    };
  });
}
