import { LRUCache } from 'lru-cache';
import { editDistance, isObject, quote } from '@metaledger/json';
import { OFFERED_FUNCTIONS } from './functions';
import { EXPRESSION_LIMITS } from './limits';
import { measurePattern, patternFault } from './patterns';
import type { Range } from './range';
import { parseCel, STANDARD_FUNCTIONS, type Types } from './standard-library';
import { type CompoundTerm, type PathTerm, type Term, termOf, termsIn } from './term';

/** Something about a part of an expression. */
export interface Remark {
  message: string;
  hint: string;
  range: Range;
}

/** A parsed CEL expression, with all that can be known of it without knowing an object. */
export interface Expression {
  source: string;
  /** Absent if it does not parse. */
  term?: Term;
  /** Why it can never work. */
  fault?: Remark;
  /** A pattern that we cannot run. */
  notRun?: Remark;
  /** The functions that only a host can know. */
  hostCalls?: { name: string; range: Range }[];
  paths: PathTerm[];
  /** Each text that a path is compared with, as in `record.stage == 'won'`. */
  comparisons: { path: PathTerm; value: string; range: Range }[];
}

/** The CEL text of a value, and the key under which it stands. Nothing for another dialect. */
export function celSource(value: unknown): { source: string; key?: 'source' } | undefined {
  if (typeof value === 'string') return value.trim() === '' ? undefined : { source: value };
  if (!isObject(value) || value.dialect !== 'cel' || typeof value.source !== 'string') return undefined;
  return { source: value.source, key: 'source' };
}

const parsed = new LRUCache<string, Expression>({
  maxSize: 200_000,
  sizeCalculation: ({ source }) => source.length + 20,
});

export function parseExpression(source: string): Expression {
  const known = parsed.get(source);
  if (known) return known;
  const expression = parse(source);
  parsed.set(source, expression);
  return expression;
}

export function expressionOf(value: unknown): Expression | undefined {
  const source = celSource(value)?.source;
  return source === undefined ? undefined : parseExpression(source);
}

function parse(source: string): Expression {
  const expression: Expression = { source, paths: [], comparisons: [] };
  if (source.length > EXPRESSION_LIMITS.expressionLength) {
    const message = `The expression is longer than the limit of ${EXPRESSION_LIMITS.expressionLength} characters.`;
    const range = { start: EXPRESSION_LIMITS.expressionLength, end: source.length };
    return { ...expression, fault: { message, hint: 'Move parts of it into formula fields.', range } };
  }
  try {
    expression.term = termOf(parseCel(source));
  } catch (error) {
    return { ...expression, fault: syntaxFault(source, error as ParseFailure) };
  }
  for (const term of termsIn(expression.term)) {
    if (term.kind === 'path') expression.paths.push(term);
    else if (term.kind === 'function' || term.kind === 'method') noteCall(expression, term);
    else if (term.kind === 'operator') noteComparison(expression, term);
  }
  return expression;
}

type ParseFailure = Error & { summary?: string; range?: Range };

function syntaxFault(source: string, { message, summary = message, range }: ParseFailure): Remark {
  // An error at the very end is shown on the last character, so that there is something to underline.
  const start = Math.max(0, Math.min(range?.start ?? 0, source.length - 1));
  const end = Math.min(source.length, Math.max(start + 1, range?.end ?? 0));
  const reason = summary.includes('maxDepth')
    ? `It is nested deeper than the limit of ${EXPRESSION_LIMITS.expressionDepth} levels`
    : summary;
  const hint = "Write it in CEL, such as record.amount > 0 && record.stage == 'won'.";
  return { message: `The expression does not parse. ${reason}.`, hint, range: { start, end } };
}

const KNOWN_NAMES = [...new Set([...Object.keys(OFFERED_FUNCTIONS), ...STANDARD_FUNCTIONS])];
const RECORD_VARIABLES = ['record', 'previous', 'parent'];

/** A method of something that only a host knows, such as `os.lookup()`. */
export function isHostCall({ kind, name, operands: [receiver] }: CompoundTerm): boolean {
  const isOnHost =
    kind === 'method' && receiver?.kind === 'path' && !RECORD_VARIABLES.includes(receiver.names[0] ?? '');
  return isOnHost || !KNOWN_NAMES.includes(name);
}

/** Short names lie close together (`pow`, `now`), so the first letter must agree. */
function meantFunction(name: string): string | undefined {
  const given = name.toLowerCase().replaceAll('_', '');
  const sorted = (word: string): string => Array.from(word).sort().join('');
  return KNOWN_NAMES.find((known) => {
    const word = known.toLowerCase();
    const most = word.length >= 9 ? 2 : 1;
    const isNear = word[0] === given[0] && editDistance(given, word, most) <= most;
    return isNear && (word.length >= 4 || sorted(word) === sorted(given));
  });
}

/** A call of a name that is, or nearly is, one of ours would never reach the host's function. */
export function assertFreeFunctionName(name: string): void {
  const { term, hostCalls } = parse(`${name}(1)`);
  if (term?.kind !== 'function' || hostCalls?.[0]?.name !== name)
    throw new Error(`The function name ${quote(name)} is not valid, or is too like that of a built-in function.`);
}

function noteCall(expression: Expression, call: CompoundTerm): void {
  const { kind, name, operands } = call;
  const start = kind === 'method' ? expression.source.indexOf(name, operands[0]?.range.end) : call.range.start;
  const range = { start, end: start + name.length };
  const [receiver, pattern] = operands;
  if (!KNOWN_NAMES.includes(name)) {
    const isOnHost = kind === 'method' && receiver?.kind === 'path' && receiver.names.length === 1;
    const meant = isOnHost ? undefined : meantFunction(name);
    const message = `There is no function ${quote(name)} here.`;
    if (meant === undefined) (expression.hostCalls ??= []).push({ name, range });
    else expression.fault ??= { message, hint: `Did you mean "${meant}"?`, range };
  } else if (name === 'matches' && pattern?.kind === 'literal' && typeof pattern.value === 'string') {
    const { fault, notRun } = patternRemarks(pattern.value, pattern.range);
    expression.fault ??= fault;
    expression.notRun ??= notRun;
  }
}

export function patternRemarks(source: string, range: Range): Pick<Expression, 'fault' | 'notRun'> {
  const fault = patternFault(source);
  if (fault !== undefined) return { fault: { message: fault, hint: 'Mend the pattern.', range } };
  if (measurePattern(source).canRun) return {};
  const hint = `Use no lookahead, lookbehind or backreference, no repeat above 1,000, and ${EXPRESSION_LIMITS.patternSize} steps at most.`;
  return { notRun: { message: 'This pattern cannot be run in linear time.', hint, range } };
}

function noteComparison({ comparisons }: Expression, { name, operands }: CompoundTerm): void {
  const path = operands.find((operand) => operand.kind === 'path');
  if (!path || !['==', '!=', 'in'].includes(name)) return;
  for (const term of operands.flatMap((operand) => (operand.kind === 'list' ? operand.operands : [operand])))
    if (term.kind === 'literal' && typeof term.value === 'string' && term.value !== '')
      comparisons.push({ path, value: term.value, range: term.range });
}

/** How an expression is used where it stands. */
export interface ExpressionUse {
  /** The types that it must be able to give. */
  gives?: Types;
  /** Whether this service runs it. */
  isRun?: boolean;
  /** Whether a name that stands alone may be a field of the object, as in a flow or a row rule. */
  hasBareFields?: boolean;
  /** Set if such a name can be nothing else, unless it is `current_user`. */
  hasOnlyFields?: boolean;
}

/** The fields that a path of an expression names, and the object that it starts from. */
export interface FieldPath {
  object: string;
  names: string[];
  ranges: Range[];
  isGuess?: boolean;
}
