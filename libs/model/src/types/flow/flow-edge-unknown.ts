import { nameAt, quote, valueAt } from '@metaledger/json';
import { each, keys, type Reader } from '../../references/reader';

/** Reads a flow, or a block inside one. Its edges must join its own nodes. */
export const flowEdgeUnknown: Reader = (graph) => {
  const nodes = valueAt(graph.value, 'nodes');
  const ids = new Set(Array.isArray(nodes) ? nodes.map((node) => nameAt(node, 'id') ?? '') : []);
  const end: Reader = ({ value, path, found }) => {
    if (typeof value !== 'string' || ids.has(value)) return;
    const [message, hint] = [`There is no node ${quote(value)} beside this edge.`, 'Add the node, or remove the edge.'];
    found.flaws.push({
      rule: 'flow-edge-unknown',
      path,
      target: value,
      message,
      hint,
      misspelling: { name: value, among: () => ids },
    });
  };
  keys({ edges: each(keys({ 'source target': end })) })(graph);
};
