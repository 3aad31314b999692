import { asText } from '@metaledger/expressions';
import { quote } from '@metaledger/json';
import type { FlawDetail } from '../findings/finding';
import { LIMITS } from '../limits';
import type { Need, Resolve } from '../references/reference';
import { followPath, type Hop, lookupTarget, SYSTEM_FIELDS } from './field-paths';
import { hasChoices, type ValueKind, valueKindOf } from './field-values';
import { datasourceOf, type ObjectBody } from './object-shape';
import { tenancyOf } from './tenancy';

const OPEN_KINDS: readonly ValueKind[] = ['object', 'json', 'media', 'array', 'computed'];

/** How an object fails to offer a field, or an option of one. What lies in a missing object is not reported. */
export function objectLacks(object: ObjectBody | undefined, need: Need, resolve: Resolve): FlawDetail | undefined {
  const names = need.name.split('.', LIMITS.pathSegments + 1);
  const hops = followPath(resolve, object, names);
  const last = hops.at(-1);
  if (!last) return undefined;
  if (need.kind === 'option') return hops.length === names.length ? missingOption(last, need.value) : undefined;
  if (names.length > LIMITS.pathSegments) {
    const message = `A field path has ${LIMITS.pathSegments} segments at most.`;
    return { target: need.name, message, hint: 'Cross fewer lookups.' };
  }
  const { name, field } = last;
  const [target, segment] = [`${last.object.name}.${name}`, hops.length - 1];
  if (!field) {
    return {
      target,
      segment,
      message: `Object ${quote(last.object.name)} has no field ${quote(name)}.`,
      hint: 'Name a field that the object has, or add the field.',
      misspelling: { name, among: () => [...Object.keys(last.object.fields), ...SYSTEM_FIELDS] },
    };
  }
  const mayGoOn =
    lookupTarget(field) !== undefined || (need.kind === 'value' && OPEN_KINDS.includes(valueKindOf(field)));
  if (hops.length === names.length || mayGoOn) return undefined;
  const message = `Field ${quote(name)} of object ${quote(last.object.name)} is not a lookup, so a path cannot go through it.`;
  return { target: `${target}.`, segment, message, hint: 'Only a field with a "reference" leads to another object.' };
}

function missingOption({ object, name, field }: Hop, value: string): FlawDetail | undefined {
  if (!field || !hasChoices(field) || field.options?.some((option) => asText(option.value) === value)) return undefined;
  return {
    target: `${object.name}.${name}=${value}`,
    message: `Field ${quote(name)} of object ${quote(object.name)} has no option ${quote(value)}.`,
    hint: 'Name an option that the field has, or add the option.',
    misspelling: { name: value, among: () => field.options?.map((option) => asText(option.value)) ?? [] },
  };
}

/** All that another item's reference can depend on. */
export const objectSurface = (object: ObjectBody): unknown => [
  [datasourceOf(object), tenancyOf(object), object.external !== undefined, object.enable],
  ...Object.entries(object.fields).map(([name, field]) => [
    ...[name, field.type, field.multiple, field.reference, field.returnType, field.expression, field.summaryOperations],
    field.options?.map(({ value }) => value),
    field.allowOwnOptions,
  ]),
];
