import {
  asTime,
  evaluate,
  type Expression,
  EXPRESSION_LIMITS,
  type HostFunctions,
  memberOf,
  NotComputed,
  type PathTerm,
  type Surroundings,
  weightOf,
} from '@metaledger/expressions';
import { isNumber, numberIn, own, quote, rounded } from '@metaledger/json';
import {
  type Definition,
  type Field,
  fieldOf,
  isComputed,
  isConcealed,
  isLookup,
  LIMITS,
  lookupTarget,
  masterOf,
  type ObjectBody,
  valueKindOf,
} from '@metaledger/model';
import { withSystemFields } from '../columns/given-values';
import type { Row } from '../columns/table';
import { runnable } from './needs';

const NOT_RUN = new NotComputed('It reads a formula that this service does not run');
const CIRCLE = new NotComputed('Its formulas go round in a circle, or stand too deep on each other');
const CONCEALED = new NotComputed('It reads a password or a secret');
const NOT_LOADED = new NotComputed('It reads more related records than one request may load', true);

export const closedRecords = ({ body }: Definition): NotComputed =>
  new NotComputed(`It reads ${quote(String(body.name))}, which has no "tenancy" that opens it to organizations`, true);

/** What one evaluation shares with the formulas that it needs. */
export interface Run {
  now: Date;
  budget: Surroundings['budget'];
  depth: number;
}

export const newRun = (now: Date): Run => ({
  now,
  budget: { stepsLeft: EXPRESSION_LIMITS.expressionSteps, nesting: 0 },
  depth: 0,
});

const KEPT_WEIGHT = 8;

/** A summary as a read shows it, with every digit, and as expressions see it. */
export class ExactTotal {
  constructor(
    readonly shown: unknown,
    readonly operand: unknown,
  ) {}
}

/** One record as expressions see it. `RelatedRecords` fills in its links and summaries first. */
export class RecordView {
  /** A link is null if its lookup is empty, or names no record. */
  readonly links = new Map<string, RecordView | NotComputed | null>();
  readonly computed = new Map<string, unknown>();

  constructor(
    readonly object: ObjectBody,
    readonly values: Row,
    private readonly functions: HostFunctions,
  ) {}

  evaluate(expression: Expression, run: Run, previous?: RecordView): unknown {
    const read = ({ names }: PathTerm): unknown => {
      if (names[0] === 'parent') return this.read([masterOf(this.object) ?? '', ...names.slice(1)], 0, run);
      return (names[0] === 'previous' ? previous : this)?.read(names, 1, run);
    };
    return evaluate(expression, { now: run.now, budget: run.budget, functions: this.functions, read });
  }

  /** The value at the end of a path, from its name at `from` on. Undefined if something on the way is absent. */
  read(names: readonly string[], from: number, run: Run): unknown {
    const name = names[from];
    if (name === undefined) return this.whole(run);
    const field = fieldOf(this.object, name);
    if (!field) return new NotComputed(`There is no field ${quote(name)}`);
    if (from + 1 < names.length && lookupTarget(field) !== undefined) {
      const link = this.links.has(name) ? this.links.get(name) : isLookup(field) ? NOT_LOADED : hostRecord(name);
      return link instanceof RecordView ? link.read(names, from + 1, run) : (link ?? undefined);
    }
    let value = this.valueOf(name, field, run);
    for (let at = from + 1; at < names.length && !(value instanceof NotComputed); at++)
      value = memberOf(value, names[at]);
    return value;
  }

  valueOf(name: string, field: Field, run: Run): unknown {
    if (field.type === 'formula') return this.formula(name, field, run);
    if (field.type === 'summary') {
      const total = this.computed.has(name) ? this.computed.get(name) : NOT_LOADED;
      return total instanceof ExactTotal ? total.operand : total;
    }
    return isConcealed(field) ? CONCEALED : asOperand(field, own(this.values, name) ?? null);
  }

  private formula(name: string, field: Field, run: Run): unknown {
    if (this.computed.has(name)) return this.computed.get(name);
    const expression = runnable(this.object, field.expression, this.functions);
    if (!expression || run.depth >= LIMITS.formulaDepth) return expression ? CIRCLE : NOT_RUN;
    this.computed.set(name, CIRCLE);
    run.depth++;
    const value = this.evaluate(expression, run);
    run.depth--;
    const result = toScale(value, field);
    // A failure may be this run's alone, and a request has no room for a large value of each of its records.
    const isKept = !(result instanceof NotComputed) && weightOf(result, KEPT_WEIGHT) <= KEPT_WEIGHT;
    if (isKept) this.computed.set(name, result);
    else this.computed.delete(name);
    return result;
  }

  private whole(run: Run): Row {
    const fields = Object.entries(withSystemFields(this.object)).filter(
      ([, field]) => !isConcealed(field) && !isComputed(field),
    );
    run.budget.stepsLeft -= fields.length * 10;
    return Object.fromEntries(fields.map(([name, field]) => [name, this.valueOf(name, field, run)]));
  }
}

const hostRecord = (name: string): NotComputed =>
  new NotComputed(`The record behind ${quote(name)} belongs to the host platform`);

export const toScale = (value: unknown, { scale }: Field): unknown =>
  isNumber(value) && scale !== undefined ? rounded(value, scale) : value;

/** A read gives a long number and a time as text, and expressions see them as what they are. */
export function asOperand(field: Field, value: unknown): unknown {
  if (typeof value !== 'string') return value;
  const kind = valueKindOf(field);
  if (kind === 'number') return numberIn(value) ?? value;
  const time = kind === 'date' || kind === 'datetime' ? asTime(value) : undefined;
  return time && kind === 'datetime' ? new Date(time) : (time ?? value);
}
