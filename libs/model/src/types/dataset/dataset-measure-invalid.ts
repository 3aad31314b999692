import { addTo, nameAt, quote } from '@metaledger/json';
import { followPath } from '../../fields/field-paths';
import { notSummable } from '../../fields/field-types';
import type { ObjectBody } from '../../fields/object-shape';
import type { Flaw, FlawDetail } from '../../findings/finding';
import { refer } from '../../references/names';
import { child, type Reader } from '../../references/reader';
import type { Resolve } from '../../references/reference';
import type { DatasetBody } from './dataset-shape';

const RULE = 'dataset-measure-invalid';

/** A sum or an average needs a number. As a reference, it also guards the field's type. */
export const measureOfNumbers: Reader = (place) => {
  const [aggregate = '', field] = [nameAt(place.value, 'aggregate'), nameAt(place.value, 'field')];
  const { object: name } = place.setting;
  if (field === undefined || name === undefined) return;
  const names = field.split('.');
  const check = (object: ObjectBody, resolve: Resolve): FlawDetail | undefined => {
    const hop = followPath(resolve, object, names)[names.length - 1];
    return hop && notSummable(aggregate, hop, resolve);
  };
  refer(child(place, 'field', field), { rule: RULE, target: { type: 'object', name }, check });
};

/** Derived measures must not need their own value. */
export function measuresInCircle({ measures }: DatasetBody): Flaw[] {
  const waiting = new Map(measures.map(({ name, derived }) => [name, new Set(derived?.of)]));
  const users = new Map<string, string[]>();
  for (const [name, inputs] of waiting) for (const input of inputs) addTo(users, input, name);
  const computable = measures.flatMap(({ name, derived }) => (derived ? [] : [name]));
  for (const name of computable) {
    for (const user of users.get(name) ?? [])
      if (waiting.get(user)?.delete(name) && !waiting.get(user)?.size) computable.push(user);
  }
  return measures.flatMap(({ name }, at) => {
    if (!waiting.get(name)?.size) return [];
    const message = `The measure ${quote(name)} is derived from measures that go round in a circle.`;
    return {
      rule: RULE,
      path: `measures.${at}.derived`,
      target: name,
      message,
      hint: 'Give one of them an aggregate.',
    };
  });
}
