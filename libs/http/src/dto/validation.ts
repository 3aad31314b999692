import type { Type } from '@nestjs/common';
import { plainToInstance } from 'class-transformer';
import { validateSync } from 'class-validator';
import { didYouMean, isObject, quote } from '@metaledger/json';
import { Refusal } from '@metaledger/model';
import { KEEPS_NULL } from './fields';

/** A query or a body has only the keys that were sent, so that a controller can spread a body over a query. */

type Place = 'query' | 'body';

const invalid = (message: string): Refusal => new Refusal('INVALID_REQUEST', message);

export const keysOf = (dto: Type<object>): string[] => Object.keys(new dto());

export function assertKnownKeys(given: Iterable<string>, known: string[], place: Place): void {
  const key = [...given].find((name) => !known.includes(name));
  if (key !== undefined)
    throw invalid(`${quote(key)} is not known in the ${place} of this request.${didYouMean(key, known)}`);
}

function validated<Dto extends object>(instance: Dto, place: Place): Dto {
  const [error] = validateSync(instance, { stopAtFirstError: true });
  if (!error) return Object.fromEntries(Object.entries(instance).filter(([, value]) => value !== undefined)) as Dto;
  const [reason = ''] =
    error.value === undefined ? [`${error.property} is required`] : Object.values(error.constraints ?? {});
  throw invalid(`In the ${place}, ${reason}.`);
}

export function validQuery<Dto extends object>(dto: Type<Dto>, query: URLSearchParams): Dto {
  const keys = keysOf(dto).filter((key) => query.has(key));
  const instance = plainToInstance(dto, Object.fromEntries(keys.map((key) => [key, query.getAll(key).join()])));
  const repeated = keys.find((key) => query.getAll(key).length > 1 && !Array.isArray(instance[key as keyof Dto]));
  if (repeated !== undefined) throw invalid(`${quote(repeated)} is given more than once in the query.`);
  return validated(instance, 'query');
}

/** It converts nothing, and does not look inside values, which may be nested to any depth. */
export function validBody<Dto extends object>(dto: Type<Dto>, body: unknown): Dto {
  if (!isObject(body)) throw invalid('The body must be a JSON object.');
  const instance = new dto();
  // The actor is the token's name. Some clients send one all the same.
  const isGiven = ([key, value]: [string, unknown]): boolean =>
    key !== 'actor' && (value !== null || Reflect.hasMetadata(KEEPS_NULL, instance, key));
  const given = Object.fromEntries(Object.entries(body).filter(isGiven));
  assertKnownKeys(Object.keys(given), keysOf(dto), 'body');
  return validated(Object.assign(instance, given), 'body');
}
