import { isNumber, own } from '@metaledger/json';
import type { Expression } from './expression';
import { callHost, type HostFunctions } from './host-functions';
import { EXPRESSION_LIMITS } from './limits';
import { costOf, costOfNumbers, onNumbers, operate } from './operations';
import type { CompoundTerm, PathTerm, Term } from './term';
import { asText, isMap, NotComputed, typeName, weightOf } from './values';

/** What an expression is evaluated against. */
export interface Surroundings {
  now: Date;
  functions?: HostFunctions;
  /** A formula that is computed for another one draws on the same steps. */
  budget: { stepsLeft: number; nesting?: number };
  /** The value of a path, a `NotComputed`, or undefined if it is absent. */
  read(path: PathTerm): unknown;
}

/** Terms inside terms, through all the formulas that stand on each other. Far more would overflow the stack. */
const MOST_NESTING = 1000;

const NO_MEMBERS = new NotComputed(
  'A text has no fields. To follow a lookup, write one path, such as record.account.name',
);
const TOO_LONG = new NotComputed(`It takes more than the limit of ${EXPRESSION_LIMITS.expressionSteps} steps`);

/** The value of an expression, or a `NotComputed`. */
export function evaluate({ term, fault }: Expression, surroundings: Surroundings): unknown {
  if (!term || fault) return new NotComputed(fault?.message.replace(/\.$/, '') ?? '');
  const evaluation = new Evaluation(surroundings);
  const value = evaluation.valueOf(term);
  return evaluation.spend(weightOf(value, surroundings.budget.stepsLeft)) ? value : TOO_LONG;
}

const notCondition = (value: unknown): NotComputed =>
  value instanceof NotComputed ? value : new NotComputed(`A condition is ${typeName(value)}, and not true or false`);

/** The value under a key of a map or a list. */
export function memberOf(owner: unknown, key: unknown): unknown {
  if (Array.isArray(owner)) return typeof key === 'number' ? owner[key] : undefined;
  return isMap(owner) && typeof key !== 'object' ? own(owner, asText(key)) : undefined;
}

/** One run of one expression. The library's own evaluator has no limit on steps, so this one walks the tree. */
class Evaluation {
  private locals?: Map<string, unknown>;

  constructor(private readonly surroundings: Surroundings) {}

  spend(steps: number): boolean {
    return (this.surroundings.budget.stepsLeft -= steps) >= 0;
  }

  /** What is absent is null. */
  valueOf(term: Term | undefined): unknown {
    const { budget } = this.surroundings;
    const { nesting = 0 } = budget;
    if (!this.spend(1) || nesting >= MOST_NESTING) return TOO_LONG;
    budget.nesting = nesting + 1;
    const value = (term && this.find(term)) ?? null;
    budget.nesting = nesting;
    return value;
  }

  private find(term: Term): unknown {
    switch (term.kind) {
      case 'literal':
        return term.value;
      case 'local':
        return this.locals?.get(term.name);
      case 'path':
        return this.surroundings.read(term);
      case 'has': {
        const value = term.operands[0] && this.find(term.operands[0]);
        return value instanceof NotComputed ? value : value !== undefined;
      }
      case 'choice': {
        const test = this.valueOf(term.operands[0]);
        return typeof test === 'boolean' ? this.valueOf(term.operands[test ? 1 : 2]) : notCondition(test);
      }
      case 'logic':
        return this.decide(term.name === '||', term.operands, (operand) => this.valueOf(operand));
      case 'loop':
        return this.loop(term);
      default:
        return this.combine(term);
    }
  }

  /** As in CEL, one operand that settles the answer outweighs another that fails. */
  private decide<Part>(settling: boolean, parts: readonly Part[], valueOf: (part: Part) => unknown): unknown {
    let result: unknown = !settling;
    for (const part of parts) {
      const value = valueOf(part);
      if (value === settling || value === TOO_LONG) return value;
      if (value !== !settling && result === !settling) result = notCondition(value);
    }
    return result;
  }

  private combine(term: CompoundTerm): unknown {
    const values: unknown[] = [];
    for (const operand of term.operands) {
      const value = this.valueOf(operand);
      if (value instanceof NotComputed) return value;
      values.push(value);
    }
    const [left, right] = values;
    if (term.kind === 'operator' && isNumber(left) && isNumber(right))
      return this.spend(costOfNumbers(term.name, left, right)) ? onNumbers(term.name, left, right) : TOO_LONG;
    if (term.kind === 'member') return typeof left === 'string' ? NO_MEMBERS : memberOf(left, right);
    if (!this.spend(costOf(term, values, this.surroundings.budget.stepsLeft))) return TOO_LONG;
    if (term.kind === 'list') return values;
    const hosts = term.kind === 'operator' ? undefined : own(this.surroundings.functions, term.name);
    if (hosts) return callHost(term.name, hosts, values);
    if (term.kind !== 'map') return operate(term, values, this.surroundings.now);
    return Object.fromEntries(values.flatMap((key, at) => (at % 2 === 0 ? [[asText(key), values[at + 1]]] : [])));
  }

  private loop({ name, variable = '', operands: [over, first, second] }: CompoundTerm): unknown {
    const source = this.valueOf(over);
    if (source instanceof NotComputed) return source;
    const locals = (this.locals ??= new Map());
    const valueFor = (entry: unknown, body = first): unknown => {
      const outer: unknown = locals.get(variable);
      locals.set(variable, entry);
      const value = this.valueOf(body);
      locals.set(variable, outer);
      return value;
    };
    if (name === 'bind') return valueFor(source);
    const entries: unknown = isMap(source) ? Object.keys(source) : source;
    if (!Array.isArray(entries)) return new NotComputed(`${name}() cannot go over ${typeName(source)}`);
    if (!this.spend(entries.length)) return TOO_LONG;
    if (name === 'all' || name === 'exists') return this.decide(name === 'exists', entries, valueFor);
    const results: unknown[] = [];
    for (const entry of entries) {
      const isKept = name === 'map' && !second ? true : valueFor(entry);
      if (typeof isKept !== 'boolean') return notCondition(isKept);
      const result: unknown = isKept && name === 'map' ? valueFor(entry, second) : entry;
      if (result instanceof NotComputed) return result;
      if (isKept) results.push(result);
    }
    return name === 'exists_one' ? results.length === 1 : results;
  }
}
