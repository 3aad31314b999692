import type { ASTNode } from '@marcbachmann/cel-js';
import { numberIn, own } from '@metaledger/json';
import type { Range } from './range';

/** A variable and the names after it: `record.owner.name`. */
export interface PathTerm {
  kind: 'path';
  names: string[];
  /** Where each name stands. */
  ranges: Range[];
  range: Range;
}

export interface CompoundTerm {
  kind: 'operator' | 'function' | 'method' | 'member' | 'logic' | 'choice' | 'has' | 'loop' | 'list' | 'map';
  /** The operator, the function or the macro. */
  name: string;
  /** A method's receiver, and what a loop goes over, come first. */
  operands: Term[];
  range: Range;
  /** The variable that a loop sets. */
  variable?: string;
}

/** An expression as the gate and the evaluator see it. Every number in it is a decimal. */
export type Term =
  | PathTerm
  | CompoundTerm
  | { kind: 'literal'; value: unknown; range: Range }
  | { kind: 'local'; name: string; range: Range };

const LOOPS: Record<string, number[]> = { all: [2], exists: [2], exists_one: [2], filter: [2], map: [2, 3] };

/** Turns the library's tree into terms. `locals` are the variables of the loops around it. */
export function termOf(node: ASTNode, locals: readonly string[] = []): Term {
  const range = { start: node.start, end: node.end };
  const compound = (kind: CompoundTerm['kind'], name: string, operands: readonly ASTNode[]): CompoundTerm => ({
    kind,
    name,
    operands: operands.map((operand) => termOf(operand, locals)),
    range,
  });
  const loop = (name: string, over: ASTNode, variable: string, bodies: readonly ASTNode[]): CompoundTerm => {
    const inner = bodies.map((body) => termOf(body, [...locals, variable]));
    return { kind: 'loop', name, operands: [termOf(over, locals), ...inner], range, variable };
  };
  switch (node.op) {
    case 'value':
      return { kind: 'literal', value: literalOf(node.args, node.input.slice(node.start, node.end)), range };
    case 'id':
      return locals.includes(node.args)
        ? { kind: 'local', name: node.args, range }
        : { kind: 'path', names: [node.args], ranges: [range], range };
    case '.':
    case '.?': {
      const [owner, name] = node.args;
      const key = { kind: 'literal', value: name, range: { start: node.pos, end: node.end } } as const;
      return member(termOf(owner, locals), key, range, node.input);
    }
    case '[]':
    case '[?]':
      return member(termOf(node.args[0], locals), termOf(node.args[1], locals), range, node.input);
    case 'call':
      return compound(node.args[0] === 'has' && node.args[1].length === 1 ? 'has' : 'function', ...node.args);
    case 'rcall': {
      const [name, receiver, operands] = node.args;
      const [first, second, ...rest] = operands;
      if (first?.op === 'id' && second && own(LOOPS, name)?.includes(operands.length))
        return loop(name, receiver, first.args, [second, ...rest]);
      if (first?.op === 'id' && second && name === 'bind' && receiver.args === 'cel' && rest.length === 1)
        return loop(name, second, first.args, rest);
      return compound('method', name, [receiver, ...operands]);
    }
    case 'list':
      return compound('list', '', node.args);
    case 'map':
      return compound('map', '', node.args.flat());
    case '?:':
      return compound('choice', node.op, node.args);
    case '&&':
    case '||':
      return compound('logic', node.op, node.args);
    case '!_':
    case '-_':
      return compound('operator', node.op.charAt(0), [node.args]);
    default:
      return compound('operator', node.op, node.args);
  }
}

/** The library reads a decimal as a double, so its digits are taken from the source. */
function literalOf(value: unknown, source: string): unknown {
  if (typeof value === 'bigint') return numberIn(String(value));
  return typeof value === 'number' ? (numberIn(source) ?? value) : value;
}

/** `record.cost` and `record['cost']` both make the path longer. */
function member(owner: Term, key: Term, range: Range, source: string): Term {
  if (owner.kind !== 'path' || key.kind !== 'literal' || typeof key.value !== 'string')
    return { kind: 'member', name: '', operands: [owner, key], range };
  const offset = source.slice(key.range.start, key.range.end).lastIndexOf(key.value);
  const start = key.range.start + offset;
  const nameRange = offset < 0 ? key.range : { start, end: start + key.value.length };
  return { kind: 'path', names: [...owner.names, key.value], ranges: [...owner.ranges, nameRange], range };
}

/** A term and all that stand inside it. */
export function termsIn(term: Term, found: Term[] = []): Term[] {
  found.push(term);
  if ('operands' in term) for (const operand of term.operands) termsIn(operand, found);
  return found;
}
