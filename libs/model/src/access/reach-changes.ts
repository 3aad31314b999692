import type { Term } from '@metaledger/expressions';
import { printExact } from '@metaledger/json';
import { followPath } from '../fields/field-paths';
import type { ObjectBody } from '../fields/object-shape';
import { fieldNamesOf, fieldPathsIn } from '../queries/row-condition';
import type { Resolve } from '../references/reference';
import { ruleExpression } from '../types/permission/rule-text';
import { withInputs } from './field-inputs';
import { type Reach, reachesNone, type Way } from './reach';

const EVERY_ROW = 'true';

/** Says which rows two reaches of one object have in common, as far as their definitions show it. */
export class ReachMeaning {
  private readonly clauses: { keys: Set<string>; masters: Map<string, ReachMeaning> }[];

  constructor(
    readonly reach: Reach,
    object: ObjectBody,
    resolve: Resolve,
  ) {
    const clauses = reach.map((ways) => ({
      keys: new Set(ways.flatMap((way) => (way.kind === 'master' ? [] : meaningOf(way, object, resolve)))),
      masters: new Map(
        ways.flatMap((way) =>
          way.kind === 'master'
            ? [[`${way.field} ${way.master.name}`, new ReachMeaning(way.reach, way.master, resolve)] as const]
            : [],
        ),
      ),
    }));
    this.clauses = clauses.filter(({ keys }) => !keys.has(EVERY_ROW));
  }

  /** Whether it surely has every row that the other has. Two conditions that differ are taken to pick other rows. */
  covers(other: ReachMeaning): boolean {
    if (reachesNone(other.reach)) return true;
    return this.clauses.every(({ keys, masters }) =>
      other.clauses.some(
        (theirs) =>
          [...theirs.keys].every((key) => keys.has(key)) &&
          [...theirs.masters].every(([key, one]) => masters.get(key)?.covers(one)),
      ),
    );
  }
}

const known = new WeakMap<Resolve, Map<string, string>>();

/** Neither a rule's name nor its spelling counts, but the fields, formulas and lookups that it reads do. */
function meaningOf(way: Exclude<Way, { kind: 'master' }>, object: ObjectBody, resolve: Resolve): string {
  if (way.kind === 'owner' || way.kind === 'orphan') return JSON.stringify(way);
  const audience = way.kind === 'shared' ? JSON.stringify(way.rule.audience) : '';
  const [meanings, key] = [
    known.get(resolve) ?? new Map<string, string>(),
    `${object.name} ${printExact(way.condition)}`,
  ];
  const meaning = meanings.get(key) ?? conditionMeaning(way.condition, object, resolve);
  known.set(resolve, meanings.set(key, meaning));
  return audience + meaning;
}

function conditionMeaning(condition: unknown, object: ObjectBody, resolve: Resolve): string {
  const { term } = ruleExpression(condition) ?? {};
  if (!term || term.kind === 'literal') return String(term?.value === true);
  const read = fieldPathsIn(term).flatMap((path) => followPath(resolve, object, fieldNamesOf(path)));
  const fields = withInputs(read, resolve).map(
    ({ field }) => field && [field.reference, field.expression, field.summaryOperations],
  );
  return printExact([plain(term), fields]);
}

function plain(term: Term): unknown {
  if (term.kind === 'path') return { path: fieldNamesOf(term) };
  if (term.kind === 'literal') return { value: term.value };
  return term.kind === 'local' ? term.name : [term.kind, term.name, term.variable, ...term.operands.map(plain)];
}
