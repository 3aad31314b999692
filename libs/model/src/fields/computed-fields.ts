import { expressionOf, type PathTerm } from '@metaledger/expressions';
import { LIMITS } from '../limits';
import type { Resolve } from '../references/reference';
import type { Field } from './field';
import { followPath, type Hop, masterOf, objectNamed } from './field-paths';
import { valueKindOf } from './field-values';
import type { ObjectBody } from './object-shape';

export const isComputed = (field: Field | undefined): boolean =>
  field !== undefined && valueKindOf(field) === 'computed';

/** The fields that a path of an expression names, starting at its own object. Nothing for a host's variable. */
export function ownPath(object: ObjectBody, { names: [root, ...names] }: PathTerm): string[] | undefined {
  if (root === 'record' || root === 'previous') return names;
  const master = root === 'parent' ? masterOf(object) : undefined;
  return master === undefined ? undefined : [master, ...names];
}

/** The formulas and summaries that one of them reads. */
function computedInputs({ object, field }: Hop, resolve: Resolve): Hop[] {
  const summary = field?.type === 'summary' ? field.summaryOperations : undefined;
  const hops = summary
    ? followPath(
        resolve,
        objectNamed(resolve, summary.object),
        summary.function === 'count' ? [] : summary.field.split('.'),
      )
    : (expressionOf(field?.expression)?.paths ?? []).flatMap((path) =>
        followPath(resolve, object, ownPath(object, path) ?? []),
      );
  return hops.filter((hop) => isComputed(hop.field));
}

/** Finds the formulas and summaries that need their own value, or stand on too many others. */
export class FormulaGraph {
  private readonly depths = new Map<string, number>();
  private readonly circles = new Map<string, string[]>();
  private readonly trail: string[] = [];

  constructor(private readonly resolve: Resolve) {}

  /** The fields of a circle that this one is part of. */
  circleThrough(hop: Hop): string[] | undefined {
    this.depthOf(hop);
    return this.circles.get(keyOf(hop));
  }

  /** How many computed fields stand on each other here, this one included. Infinite if a circle lies below. */
  depthOf(hop: Hop): number {
    const key = keyOf(hop);
    const known = this.depths.get(key);
    if (known !== undefined) return known;
    const at = this.trail.indexOf(key);
    if (at >= 0) {
      const circle = this.trail.slice(at);
      for (const member of circle) this.circles.set(member, circle);
      return Infinity;
    }
    if (this.trail.length > LIMITS.formulaDepth) return 0;
    this.trail.push(key);
    const depth = 1 + Math.max(0, ...computedInputs(hop, this.resolve).map((input) => this.depthOf(input)));
    this.trail.pop();
    this.depths.set(key, depth);
    return depth;
  }
}

const keyOf = ({ object, name }: Hop): string => `${object.name}.${name}`;
