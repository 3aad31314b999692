import { nameAt, own, quote } from '@metaledger/json';
import { FormulaGraph } from '../../fields/computed-fields';
import type { ObjectBody } from '../../fields/object-shape';
import type { FlawDetail } from '../../findings/finding';
import { LIMITS } from '../../limits';
import { refer } from '../../references/names';
import { child, type Reader } from '../../references/reader';
import type { Resolve } from '../../references/reference';

/** One judgement of an item shares one graph, so that a long chain of formulas is walked once. */
const graphs = new WeakMap<Resolve, FormulaGraph>();

/** Reads a formula or a summary, which must not need its own value, even through other objects. */
export const formulaCycle: Reader = (place) => {
  const { key: name, setting } = place;
  const check = (object: ObjectBody, resolve: Resolve): FlawDetail | undefined => {
    const graph = graphs.get(resolve) ?? new FormulaGraph(resolve);
    graphs.set(resolve, graph);
    const hop = { object, name, field: own(object.fields, name) };
    const [circle, depth] = [graph.circleThrough(hop), graph.depthOf(hop)];
    const hint = 'Compute one of them from stored fields.';
    if (circle)
      return { target: name, message: `The field needs its own value, through ${quote(circle.join(', '))}.`, hint };
    if (depth <= LIMITS.formulaDepth || depth === Infinity) return undefined;
    return { target: name, message: `More than ${LIMITS.formulaDepth} formulas stand on each other here.`, hint };
  };
  const key = nameAt(place.value, 'type') === 'summary' ? 'summaryOperations' : 'expression';
  if (setting.object !== undefined)
    refer(child(place, key, name), { rule: 'formula-cycle', target: { type: 'object', name: setting.object }, check });
};
