import { isObject, type JsonObject, quote, without } from '@metaledger/json';
import { ERASED_KEY } from '../definitions/body-erased';
import { Definition, type Origin } from '../definitions/definition';
import { Refusal } from '../findings/refusal';
import { describeItem } from '../item-ref';
import type { MetadataType } from '../schema/metadata-type';
import { assertItemName } from './names';
import { assertItemSize, assertPlainJson } from './plain-json';

/** What reads and exports add, and `origin`, which is the server's to say. */
const SERVER_KEYS = [
  '_packageId',
  '_organizationId',
  '_provenance',
  '_diagnostics',
  '_draft',
  '_fieldSources',
  'origin',
];

export function assertNameFor(type: MetadataType, name: string): void {
  assertItemName(name);
  if (type.reservedNames?.includes(name)) {
    throw new Refusal('INVALID_REQUEST', `${quote(name)} is not a valid ${type.name} name: a route uses it.`);
  }
}

/** Turns what an author sent into a definition. Its shape is judged later, in its turn. */
export function readItem(type: MetadataType, name: string, input: unknown, origin: Origin = 'runtime'): Definition {
  assertNameFor(type, name);
  const subject = `The body of ${describeItem({ type: type.name, name })}`;
  if (!isObject(input)) throw new Refusal('INVALID_REQUEST', `${subject} must be a JSON object.`);
  if (input[ERASED_KEY] === true)
    throw new Refusal('ERASED', `${subject} only stands in for one that was erased, so it cannot be saved.`);
  assertPlainJson(input, subject);
  if (input.name !== undefined && input.name !== name) {
    const other = typeof input.name === 'string' ? `the name ${quote(input.name)}` : 'a name that is not a string';
    throw new Refusal('VALIDATION_ERROR', `${subject} has ${other}. Make the two agree, or leave "name" out.`);
  }
  const authored: JsonObject = SERVER_KEYS.some((key) => key in input) ? without(input, SERVER_KEYS) : input;
  const definition = Definition.of(type, authored.name === undefined ? { name, ...authored } : authored, origin);
  assertItemSize(definition.text, subject);
  return definition;
}
