import type { ASTNode } from '@marcbachmann/cel-js';
import { LRUCache } from 'lru-cache';
import { doubleOf, isNumber, type JsonObject, numberIn } from '@metaledger/json';
import { Environment } from './cel';
import { EXPRESSION_LIMITS } from './limits';

export const TYPE = {
  any: 'dyn',
  bool: 'bool',
  text: 'string',
  time: 'google.protobuf.Timestamp',
  list: 'list',
  map: 'map',
  null: 'null',
} as const;

/** The CEL types that a value may have. A number has two, which is how whole and decimal numbers mix. */
export type Types = readonly string[];
export const NUMBER: Types = ['double', 'int'];

const cel = new Environment({
  unlistedVariablesAreDyn: true,
  homogeneousAggregateLiterals: false,
  enableOptionalTypes: true,
  limits: { maxDepth: EXPRESSION_LIMITS.expressionDepth },
});

/** Each of these types has a variable, so that the checker can be asked about one operation at a time. */
const KNOWN_TYPES = [...Object.values(TYPE), ...NUMBER, 'uint', 'bytes', 'type', 'google.protobuf.Duration'];
const typed = cel.clone();
KNOWN_TYPES.forEach((type, at) => typed.registerVariable(`v${at}`, type));

export const parseCel = (source: string): ASTNode => cel.parse(source).ast;

export const STANDARD_FUNCTIONS: ReadonlySet<string> = new Set(cel.getDefinitions().functions.map(({ name }) => name));

/** An operator, function or method of CEL itself. */
export interface CelOperation {
  kind: string;
  name: string;
}

function written({ kind, name }: CelOperation, operands: readonly string[]): string {
  const [first = '', ...others] = operands;
  if (kind === 'function') return `${name}(${operands.join(', ')})`;
  if (kind === 'method') return `${first}.${name}(${others.join(', ')})`;
  return others.length === 0 ? name + first : `${first} ${name} ${others.join()}`;
}

const verdicts = new LRUCache<string, string>({ max: 10_000 });

/** The type that an operation gives for operands of these types. Empty if CEL has no such overload. */
export function resultType(operation: CelOperation, types: Types): string {
  const variables = types.map((type) => `v${KNOWN_TYPES.indexOf(type)}`);
  const source = written(operation, variables);
  let type = verdicts.get(source);
  if (type === undefined) {
    const found = typed.check(source).type?.replace(/<.*/, '') ?? '';
    verdicts.set(source, (type = found === '' || KNOWN_TYPES.includes(found) ? found : TYPE.any));
  }
  return type;
}

const programs = new LRUCache<string, (context: JsonObject) => unknown>({ max: 1000 });

/** Runs an operation on values, and throws as CEL does. */
export function runStandard(operation: CelOperation, values: readonly unknown[]): unknown {
  const names = values.map((_, at) => `a${at}`);
  const source = written(operation, names);
  const program = programs.get(source) ?? cel.parse(source);
  programs.set(source, program);
  const asCel = (value: unknown): unknown => {
    if (value instanceof Date) return new Date(value);
    return Number.isSafeInteger(value) ? BigInt(value as number) : isNumber(value) ? doubleOf(value) : value;
  };
  const result: unknown = program(Object.fromEntries(names.map((name, at) => [name, asCel(values[at])])));
  return typeof result === 'bigint' ? numberIn(String(result)) : result;
}
