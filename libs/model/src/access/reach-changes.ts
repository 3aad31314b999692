import type { Term } from '@metaledger/expressions';
import { printExact, sameJson } from '@metaledger/json';
import { followPath } from '../fields/field-paths';
import type { ObjectBody } from '../fields/object-shape';
import { fieldNamesOf, fieldPathsIn } from '../queries/row-condition';
import type { Resolve } from '../references/reference';
import { ruleExpression } from '../types/permission/rule-text';
import { withInputs } from './field-inputs';
import { type Reach, reachesNone, type Way } from './reach';

/** Says which rows two reaches of one object have in common, as far as their definitions show it. */
export class ReachMeaning {
  constructor(
    readonly reach: Reach,
    private readonly object: ObjectBody,
    private readonly resolve: Resolve,
  ) {}

  /** Whether it surely has every row that the other has. Two conditions that differ are taken to pick other rows. */
  covers(other: ReachMeaning): boolean {
    if (reachesNone(other.reach)) return true;
    return this.reach.every((ways) =>
      other.reach.some((others) => others.every((one) => ways.some((way) => this.coversWay(way, other, one)))),
    );
  }

  private coversWay(way: Way, other: ReachMeaning, one: Way): boolean {
    if (way.kind !== 'master' || one.kind !== 'master') return sameJson(this.meaningOf(way), other.meaningOf(one));
    const [ours, theirs] = [
      new ReachMeaning(way.reach, way.master, this.resolve),
      new ReachMeaning(one.reach, one.master, other.resolve),
    ];
    return way.field === one.field && way.master.name === one.master.name && ours.covers(theirs);
  }

  /** Neither a rule's name nor its spelling counts, but the formulas and lookups that it reads do. */
  private meaningOf(way: Way): unknown {
    if (way.kind === 'master') return null;
    if (way.kind === 'owner' || way.kind === 'orphan') return printExact(way);
    const { term } = ruleExpression(way.condition) ?? {};
    const read = (term ? fieldPathsIn(term) : []).flatMap((path) =>
      followPath(this.resolve, this.object, fieldNamesOf(path)),
    );
    const fields = withInputs(read, this.resolve).map(({ field }) => [
      field?.reference,
      field?.expression,
      field?.summaryOperations,
    ]);
    return printExact([way.kind === 'shared' && way.rule.audience, term && plain(term), fields]);
  }
}

function plain(term: Term): unknown {
  if (term.kind === 'path') return { path: fieldNamesOf(term) };
  if (term.kind === 'literal') return { value: term.value };
  return term.kind === 'local' ? term.name : [term.kind, term.name, term.variable, ...term.operands.map(plain)];
}
