import { evaluate, NotComputed, type PathTerm, type Term, termsIn } from '@metaledger/expressions';
import { numberIn, own } from '@metaledger/json';
import type { Field } from '../fields/field';
import { valueKindOf } from '../fields/field-values';
import { holdsJson } from './operands';
import { Rows } from './planner';
import { type Condition, either, every, fieldLike, negation, operation, valueTypeOf } from './query';
import { NotQueryable } from './setting';

/** Gives each key of `current_user`, or undefined for one that the member does not have. */
export type CurrentUser = (key: string) => unknown;

const USER = 'current_user';
const MIRRORED: Record<string, string> = { '<': '>', '<=': '>=', '>': '<', '>=': '<=' };
const OPPOSITE: Record<string, string> = { '<': '>=', '<=': '>', '>': '<=', '>=': '<' };
const TEXT_TESTS = ['startsWith', 'endsWith', 'contains'];
const CONSTANT_STEPS = 20_000;

const isUserPath = ({ names }: PathTerm): boolean => names[0] === USER;
const pathsIn = (term: Term): PathTerm[] => termsIn(term).filter((part) => part.kind === 'path');

/** In a row rule, a field may stand with `record.` before it or without. */
export const fieldNamesOf = ({ names }: PathTerm): string[] => (names[0] === 'record' ? names.slice(1) : names);

export const fieldPathsIn = (term: Term): PathTerm[] => pathsIn(term).filter((path) => !isUserPath(path));

/**
 * Turns the condition of a row rule or a sharing rule into that of a query. Plain comparisons become those of a filter,
 * which an index can serve. A comparison with a missing attribute holds neither way.
 */
export class RowConditionReader {
  /** A read has one user. The gate knows no attribute's type, so it gives a user for each, and one must fit. */
  constructor(
    private readonly rows: Rows,
    private readonly now: Date,
    private readonly users: readonly [CurrentUser, ...CurrentUser[]],
  ) {}

  /** The rows for which a term gives `wanted`. */
  read(term: Term, wanted = true): Condition {
    if (term.kind === 'logic') {
      const parts = term.operands.map((part) => this.read(part, wanted));
      return (term.name === '&&') === wanted ? every(...parts) : either(...parts);
    }
    if (term.kind === 'operator' && term.name === '!') return this.read(term.operands[0] as Term, !wanted);
    let failure: unknown;
    for (const user of this.users) {
      try {
        return this.test(term, wanted, user);
      } catch (error) {
        if (!(error instanceof NotQueryable)) throw error;
        failure ??= error;
      }
    }
    throw failure;
  }

  private test(term: Term, wanted: boolean, user: CurrentUser): Condition {
    const keys = pathsIn(term).filter(isUserPath);
    if (keys.some(({ names }) => names.length !== 2))
      throw new NotQueryable(`It needs one key of ${USER}, such as ${USER}.id.`);
    if (keys.some(({ names }) => user(names[1] ?? '') === undefined)) return either();
    if (fieldPathsIn(term).length === 0) {
      const value = this.constant(term, user);
      if (typeof value !== 'boolean') throw new NotQueryable('A part of it gives neither true nor false.');
      return value === wanted ? every() : either();
    }
    return this.asFilter(term, wanted, user) ?? this.asCalculation(term, wanted, user);
  }

  private asFilter(term: Term, wanted: boolean, user: CurrentUser): Condition | undefined {
    if (term.kind === 'path') return this.rows.filter([fieldNamesOf(term).join('.'), '=', wanted]);
    if (!('operands' in term)) return undefined;
    const { kind, name, operands } = term;
    const at = operands.findIndex((part) => part.kind === 'path' && !isUserPath(part));
    const [subject, other] = [operands[at], operands[1 - at]];
    if (subject?.kind !== 'path' || operands.length > 2 || fieldPathsIn(term).length > 1) return undefined;
    const path = fieldNamesOf(subject).join('.');
    const field = fieldLike(this.rows.valueAt(path));
    const where = (operator: string, operand: unknown, holds = wanted): Condition => {
      const condition = this.rows.filter([path, operator, operand]);
      return holds ? condition : negation(condition);
    };
    if (kind === 'has') return where('isNotNull', true);
    const value = other && this.constant(other, user);
    if (value === undefined || [value].flat().some((one) => one instanceof Date)) return undefined;
    const given = (one: unknown): unknown => ({ $literal: fittedTo(field, one) });
    if (kind === 'method' && at === 0 && TEXT_TESTS.includes(name))
      return every(where('isNotNull', true, true), where(name, given(value)));
    if (kind !== 'operator') return undefined;
    if (name === '==' || name === '!=') return where('=', given(value), wanted === (name === '=='));
    if (name === 'in' && at === 0) return where('in', [value].flat().map(given));
    if (name === 'in') return holdsJson(field) ? where('contains', given(value)) : undefined;
    const comparison = at === 0 && own(MIRRORED, name) ? name : own(MIRRORED, name);
    return comparison === undefined
      ? undefined
      : where(wanted ? comparison : (OPPOSITE[comparison] as string), given(value), true);
  }

  private asCalculation(term: Term, wanted: boolean, user: CurrentUser): Condition {
    const { value } = this.rows.calculate(asFormula(term, user));
    if (valueTypeOf(value) !== 'boolean') throw new NotQueryable('A part of it gives neither true nor false.');
    return { kind: 'true', value: wanted ? value : operation('not', 'boolean', value) };
  }

  private constant(term: Term, user: CurrentUser): unknown {
    const value = evaluate(
      { source: '', term, paths: [], comparisons: [] },
      { now: this.now, budget: { stepsLeft: CONSTANT_STEPS }, read: ({ names }) => user(names[1] ?? '') },
    );
    if (value instanceof NotComputed) throw new NotQueryable(`${value.reason}.`);
    return value;
  }
}

/** A claim or a flag often gives a number as text, and an id may be either. */
function fittedTo(field: Field, value: unknown): unknown {
  if (field.options?.some((option) => option.value === value)) return value;
  const kind = valueKindOf(field);
  if (kind === 'number' && typeof value === 'string') return numberIn(value) ?? value;
  return (kind === 'text' || kind === 'texts') && typeof value === 'number' ? String(value) : value;
}

/** The same term over `record`, with the user's values written out. */
function asFormula(term: Term, user: CurrentUser): Term {
  if ('operands' in term) return { ...term, operands: term.operands.map((part) => asFormula(part, user)) };
  if (term.kind !== 'path') return term;
  if (!isUserPath(term)) return { ...term, names: ['record', ...fieldNamesOf(term)] };
  const [value, { range }] = [user(term.names[1] ?? ''), term];
  return Array.isArray(value)
    ? { kind: 'list', name: '', range, operands: value.map((one: unknown) => ({ kind: 'literal', value: one, range })) }
    : { kind: 'literal', value, range };
}
