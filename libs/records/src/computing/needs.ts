import { type Expression, expressionOf, type HostFunctions } from '@metaledger/expressions';
import { addTo, own } from '@metaledger/json';
import { isLookup, masterOf, type ObjectBody, ownPath, whyNotRun } from '@metaledger/model';

/** What must be loaded before some paths of an object can be read. */
export interface Needs {
  /** Its own fields, formulas and summaries among them. */
  fields: Set<string>;
  /** Set when an expression reads the record as a whole. */
  isWhole: boolean;
  summaries: string[];
  /** For each lookup that is crossed, the paths beyond it. */
  links: Map<string, string[][]>;
}

export const pathsOf = (object: ObjectBody, expression: Expression | undefined): string[][] =>
  (expression?.paths ?? []).map((path) => ownPath(object, path)).filter((path) => path !== undefined);

/** Formulas are followed to what they read. */
export function needsOf(object: ObjectBody, paths: readonly string[][]): Needs {
  const needs: Needs = { fields: new Set(), isWhole: false, summaries: [], links: new Map() };
  const waiting = [...paths];
  for (const [name, ...rest] of waiting) {
    needs.isWhole ||= name === undefined;
    if (name === undefined) continue;
    const field = own(object.fields, name);
    if (field && isLookup(field) && rest.length > 0) addTo(needs.links, name, rest);
    if (needs.fields.has(name)) continue;
    needs.fields.add(name);
    if (field?.type === 'summary') needs.summaries.push(name);
    if (field?.type === 'formula') waiting.push(...pathsOf(object, expressionOf(field.expression)));
  }
  return needs;
}

const expressions = new WeakMap<ObjectBody, Map<unknown, Expression | undefined>>();

/** An object's expression, unless it is in another dialect or needs something that this node does not have. */
export function runnable(object: ObjectBody, written: unknown, functions: HostFunctions): Expression | undefined {
  let known = expressions.get(object);
  if (!known) expressions.set(object, (known = new Map<unknown, Expression | undefined>()));
  if (!known.has(written)) {
    const expression = expressionOf(written);
    const lacks = expression && !expression.fault && whyNotRun(expression, masterOf(object) !== undefined, functions);
    known.set(written, lacks ? undefined : expression);
  }
  return known.get(written);
}
