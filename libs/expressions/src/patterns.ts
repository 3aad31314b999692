import { LRUCache } from 'lru-cache';
import type * as Re2 from 're2js';
import { quote } from '@metaledger/json';
import { EXPRESSION_LIMITS } from './limits';
import { load } from './load';

/** Users' regular expressions run on RE2, whose time is linear. */
export interface Pattern {
  test(text: string): boolean;
}

const TOKEN = /\\[pPux]\{[^}]*\}|\\.|\[(?:\\.|[^\]\\])*\]?|\{(\d+)(?:,(\d*))?\}|\(\?<?[=!]|./gs;
const NEEDS_BACKTRACKING = /^(\\[1-9k]|\(\?<?[=!])$/;
const MOST_REPEATS = 1000;
/** To ignore case, RE2 goes through each character of a class, and only one with these can be wide. */
const MAY_BE_WIDE = /^\[.*([^ -~]|\\[ux])/s;
const WIDE_CLASS_SIZE = 250;

/** How long a pattern is with its repeats written out, and whether RE2 can run it. It is cheaper than compiling. */
export function measurePattern(source: string): { size: number; canRun: boolean } {
  const outer: number[] = [];
  const ignoresCase = /\(\?[-msU]*i/.test(source);
  let [size, last, canRun] = [0, 0, true];
  for (const [token, least, most] of source.matchAll(TOKEN)) {
    const repeats = Math.max(Number(least ?? 0), Number(most ?? 0));
    if (NEEDS_BACKTRACKING.test(token) || repeats > MOST_REPEATS) canRun = false;
    if (token.startsWith('(')) {
      outer.push(size);
      size = 0;
    } else if (token === ')') [last, size] = [size, size + (outer.pop() ?? 0)];
    else if (least !== undefined) size += last * Math.max(0, repeats - 1);
    else if (ignoresCase && MAY_BE_WIDE.test(token)) [last, size] = [1, size + WIDE_CLASS_SIZE];
    else size += last = token.length > 8 ? Math.ceil(token.length / 8) : 1;
  }
  return { size, canRun: canRun && size <= EXPRESSION_LIMITS.patternSize };
}

/** Why a pattern is not valid, in JavaScript's syntax or in RE2's. */
export function patternFault(source: string): string | undefined {
  if (source.length > EXPRESSION_LIMITS.patternSize)
    return `It is longer than the limit of ${EXPRESSION_LIMITS.patternSize} characters.`;
  try {
    new RegExp(source.replace(/\(\?[-imsU]+\)/g, '').replace(/\(\?(?:P(<)|[-imsU]+(:))/g, '(?$1$2'));
    return undefined;
  } catch (error) {
    return `It is not a valid regular expression: ${(error as Error).message.split(': ').at(-1) ?? ''}.`;
  }
}

const compiled = new LRUCache<string, Pattern>({ max: 100 });

/** Throws for a pattern that cannot be run. */
export function compilePattern(source: string): Pattern {
  let pattern = compiled.get(source);
  if (pattern) return pattern;
  if (patternFault(source) !== undefined || !measurePattern(source).canRun)
    throw new Error(`The pattern ${quote(source)} cannot be run`);
  const { RE2JS } = load('re2js') as typeof Re2;
  const program = RE2JS.compile(RE2JS.translateRegExp(source));
  // A matcher, unlike `test`, builds up no large table of states.
  compiled.set(source, (pattern = { test: (text) => program.matcher(text).find() }));
  return pattern;
}

/** The steps that compiling and running a pattern may take. */
export const patternCost = (source: string, text: string): number =>
  source.length > EXPRESSION_LIMITS.patternSize ? Infinity : (measurePattern(source).size * (text.length + 100)) / 8;
