import { isNumber, own } from '@metaledger/json';
import { isHostCall, type Remark } from './expression';
import { OFFERED_FUNCTIONS, parameterAt } from './functions';
import { NUMBER, resultType, TYPE, type Types } from './standard-library';
import type { CompoundTerm, PathTerm, Term } from './term';

const ANY: Types = [TYPE.any];
const BOOL: Types = [TYPE.bool];
const MOST_CHECKED_OPERANDS = 3;

const WORDS: Record<string, string> = {
  double: 'a number',
  int: 'a number',
  [TYPE.text]: 'text',
  [TYPE.bool]: 'true or false',
  [TYPE.time]: 'a time',
  [TYPE.null]: 'null',
  [TYPE.any]: 'a value',
};

export const describeTypes = ([type = TYPE.any]: Types): string =>
  WORDS[type] ?? `a ${type.replace(/.*\./, '').toLowerCase()}`;

export const mayBe = (types: Types, wanted: Types): boolean =>
  wanted.includes(TYPE.any) || types.some((type) => type === TYPE.any || wanted.includes(type));

const union = (all: readonly Types[]): Types => [...new Set(all.flat())];

function literalTypes(value: unknown): Types {
  if (isNumber(value)) return NUMBER;
  if (value === null) return [TYPE.null];
  return typeof value === 'string' ? [TYPE.text] : typeof value === 'boolean' ? BOOL : ANY;
}

/**
 * Works out the types that an expression may have. The library judges each operation, once for each pairing of its
 * operands' types, and only what fails in all of them is a fault.
 */
export class TypeCheck {
  /** The first operation that can never work. */
  fault?: Remark;

  constructor(private readonly typesOfPath: (path: PathTerm) => Types) {}

  typesOf(term: Term): Types {
    if (term.kind === 'literal') return literalTypes(term.value);
    if (term.kind === 'local') return ANY;
    if (term.kind === 'path') return this.typesOfPath(term);
    const operands = term.operands.map((operand) => this.typesOf(operand));
    switch (term.kind) {
      case 'list':
      case 'map':
        return [term.kind];
      case 'member':
        return ANY;
      case 'has':
        return this.has(term);
      case 'logic':
        return this.conditions(term.operands, operands);
      case 'choice':
        this.conditions(term.operands.slice(0, 1), operands);
        return union(operands.slice(1));
      case 'loop':
        return this.loop(term, operands);
      case 'operator':
        return this.operator(term, operands);
      default:
        return isHostCall(term) ? ANY : this.call(term, operands);
    }
  }

  private fail({ range }: Term, message: string): Types {
    this.fault ??= { message, hint: 'Convert a value, as with string() or double(), or use another field.', range };
    return ANY;
  }

  private has(term: CompoundTerm): Types {
    const [operand] = term.operands;
    const isField = operand?.kind === 'member' || (operand?.kind === 'path' && operand.names.length > 1);
    if (!isField)
      this.fault ??= { message: 'has() takes a field.', hint: 'Write has(record.name).', range: term.range };
    return BOOL;
  }

  private conditions(terms: readonly Term[], types: readonly Types[]): Types {
    terms.forEach((term, at) => {
      const given = types[at] ?? ANY;
      if (!mayBe(given, BOOL)) this.fail(term, `This must be true or false, but is ${describeTypes(given)}.`);
    });
    return BOOL;
  }

  private loop(term: CompoundTerm, [over = ANY, ...bodies]: readonly Types[]): Types {
    const { name, operands } = term;
    if (name === 'bind') return bodies[0] ?? ANY;
    if (!mayBe(over, [TYPE.list, TYPE.map])) return this.fail(term, `${name}() cannot go over ${describeTypes(over)}.`);
    this.conditions(operands.slice(1, name === 'map' ? -1 : undefined), bodies);
    return name === 'map' || name === 'filter' ? [TYPE.list] : BOOL;
  }

  private operator(term: CompoundTerm, operands: readonly Types[]): Types {
    const isEquality = term.name === '==' || term.name === '!=';
    if (isEquality && operands.some((types) => mayBe(types, [TYPE.null]))) return BOOL;
    // A text may spell a time.
    const isComparison = isEquality || /^[<>]/.test(term.name);
    if (isComparison && operands.every((types) => mayBe(types, [TYPE.time, TYPE.text]))) return BOOL;
    return this.standard(term, operands);
  }

  private call(term: CompoundTerm, operands: readonly Types[]): Types {
    const { name } = term;
    if (name === 'string' && operands.length === 1) return [TYPE.text];
    const offered = own(OFFERED_FUNCTIONS, name);
    if (!offered) return this.standard(term, operands);
    if (operands.length < offered.parameters.length || operands.length > offered.most) {
      const hint = `Give it ${offered.parameters.length}${offered.most > offered.parameters.length ? ' or more' : ''}.`;
      this.fault ??= { message: `${name}() cannot take ${operands.length} values.`, hint, range: term.range };
    }
    const misfit = operands.findIndex((types, at) => !mayBe(types, parameterAt(offered, at).types ?? ANY));
    if (misfit < 0) return offered.returns ?? union(operands);
    return this.fail(
      term.operands[misfit] ?? term,
      `${name}() cannot take ${describeTypes(operands[misfit] ?? ANY)} here.`,
    );
  }

  private standard(term: CompoundTerm, operands: readonly Types[]): Types {
    const pairings = operands.reduce<Types[]>(
      (all, types, at) =>
        all.flatMap((before) => (at < MOST_CHECKED_OPERANDS ? types : ANY).map((type) => [...before, type])),
      [[]],
    );
    const results = pairings.map((types) => resultType(term, types)).filter(Boolean);
    if (results.length > 0) return union(results.map((type) => (NUMBER.includes(type) ? NUMBER : [type])));
    const what = term.kind === 'operator' ? `"${term.name}"` : `${term.name}()`;
    return this.fail(term, `${what} cannot take ${operands.map(describeTypes).join(' and ') || 'nothing'}.`);
  }
}
