import { didYouMean, isObject, type JsonObject, quote, Refusal } from '@metaledger/catalog';
import { IsArray, IsBoolean, IsIn, IsInt, IsString, Max, Min, ValidateIf, validateSync } from 'class-validator';

/** A class whose properties carry the decorators below. Each validates a parameter, and describes it for OpenAPI. */
export type Dto<Value extends object = object> = new () => Value;

export interface Parameter {
  schema: JsonObject;
  description: string;
  required: boolean;
  /** A query gives only text. What cannot be converted is left for the validator to refuse. */
  fromText(text: string): unknown;
}

interface Options {
  required?: boolean;
}

const declared = new WeakMap<object, Map<string, Parameter>>();

function parameter(
  description: string,
  schema: JsonObject,
  validators: PropertyDecorator[],
  { required = false }: Options,
  fromText: Parameter['fromText'] = String,
): PropertyDecorator {
  return (prototype, key) => {
    const inherited = parametersOf(prototype.constructor as Dto);
    declared.set(
      prototype.constructor,
      new Map([...inherited, [String(key), { schema, description, required, fromText }]]),
    );
    for (const decorate of required ? validators : [ValidateIf((_, value) => value !== undefined), ...validators])
      decorate(prototype, key);
  };
}

export function parametersOf(dto: Dto): ReadonlyMap<string, Parameter> {
  return (
    declared.get(dto) ??
    (dto === (Function.prototype as Dto) ? new Map() : parametersOf(Object.getPrototypeOf(dto) as Dto))
  );
}

export const Text = (description: string, options: Options = {}): PropertyDecorator =>
  parameter(description, { type: 'string' }, [IsString()], options);

export const Texts = (
  description: string,
  options: Options & { among?: readonly string[] } = {},
): PropertyDecorator => {
  const schema = { type: 'array', items: { type: 'string', enum: options.among } };
  const each = options.among ? IsIn(options.among, { each: true }) : IsString({ each: true });
  return parameter(description, schema, [IsArray(), each], options, (text) =>
    text
      .split(',')
      .map((part) => part.trim())
      .filter(Boolean),
  );
};

export const Flag = (description: string): PropertyDecorator =>
  parameter(
    description,
    { type: 'boolean' },
    [IsBoolean({ message: '$property must be true or false' })],
    {},
    (text) => (text === 'true' ? true : text === 'false' ? false : text),
  );

export const Whole = (
  description: string,
  { min = 0, ...options }: Options & { min?: number } = {},
): PropertyDecorator =>
  parameter(
    description,
    { type: 'integer', minimum: min },
    [IsInt(), Min(min), Max(Number.MAX_SAFE_INTEGER)],
    options,
    (text) => (/^-?\d+$/.test(text) ? Number(text) : text),
  );

export const Choice = (description: string, values: readonly string[]): PropertyDecorator =>
  parameter(description, { type: 'string', enum: values }, [IsIn(values)], {});

/** Any JSON. The service checks it. */
export const Json = (description: string, schema: JsonObject = {}): PropertyDecorator =>
  parameter(description, schema, [], {});

const invalid = (message: string): Refusal => new Refusal('INVALID_REQUEST', message);

function validated<Value extends object>(
  dto: Dto<Value>,
  values: Iterable<[string, unknown]>,
  place: string,
  strict: boolean,
): Value {
  const parameters = parametersOf(dto);
  const instance = new dto();
  for (const [key, value] of values) {
    if (parameters.has(key)) (instance as JsonObject)[key] = value;
    else if (strict)
      throw invalid(`${quote(key)} is not known in the ${place} of this request.${didYouMean(key, parameters.keys())}`);
  }
  const [error] = validateSync(instance, { stopAtFirstError: true, forbidUnknownValues: false });
  if (!error) return instance;
  throw invalid(
    `In the ${place}, ${error.value === undefined ? `${error.property} is required` : (Object.values(error.constraints ?? {})[0] ?? '')}.`,
  );
}

/** A write is `strict`: a parameter that it ignored could change its meaning. */
export function parseQuery<Value extends object>(
  dto: Dto<Value>,
  query: URLSearchParams | undefined,
  strict: boolean,
): Value {
  if (!query) return new dto();
  const parameters = parametersOf(dto);
  const values = [...new Set(query.keys())].map((key): [string, unknown] => {
    const [texts, known] = [query.getAll(key), parameters.get(key)];
    if (known && known.schema.type !== 'array' && texts.length > 1)
      throw invalid(`${quote(key)} is given more than once in the query.`);
    return [key, known?.fromText(texts.join(','))];
  });
  return validated(dto, values, 'query', strict);
}

export function parseEnvelope<Value extends object>(dto: Dto<Value>, body: unknown): Value {
  if (!isObject(body)) throw invalid('The body must be a JSON object.');
  // The actor is the token's name. Some clients send one all the same.
  return validated(
    dto,
    Object.entries(body).filter(([key, value]) => key !== 'actor' && value !== null),
    'body',
    true,
  );
}
