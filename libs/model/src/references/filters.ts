import { isObject, type JsonObject, nameAt } from '@metaledger/json';
import { fieldEntry, fieldName, matches, optionOf } from './names';
import { isKnownPlaceholder, isLiteral, placeholderIn, unknownPlaceholder } from './placeholder-names';
import { all, choose, each, itsKey, keys, type Reader, warning } from './reader';

const EQUALITY = /^(\$?(eq|ne|neq|in|nin)|(not_?)?(equals|in)|[=!]=?|<>)$/i;
const JOINER = /^(and|or|not)$/i;

const comparedWith = (field: string | undefined, operator: unknown): Reader | false =>
  EQUALITY.test(String(operator)) && warning(optionOf(field));

/** Reads a filter in any notation: Mongo's, a list of `{field, operator, value}`, or `[field, operator, value]`. */
export function filterOn(name: Reader, compared = warning(name)): Reader {
  const otherFields = each(keys({ $field: compared }));
  const oneField = keys({ $field: compared });
  // `{account: {owner: 1}}` names `account` alone: the rest may be JSON.
  const constraint = choose((value, { key: field }) =>
    isObject(value)
      ? all(each(choose((_, { key }) => key.startsWith('$') && comparedWith(field, key))), otherFields, oneField)
      : comparedWith(field, '='),
  );
  const mongo = each(choose((_, { key }) => (key.startsWith('$') ? read : all(itsKey(name), constraint))));
  const rule = (value: JsonObject): Reader =>
    keys({ field: name, value: choose(() => comparedWith(nameAt(value, 'field'), value.operator)) });
  const triple = ([field, operator]: unknown[]): Reader =>
    each(choose((_, { key }) => (key === '0' ? name : key === '2' && comparedWith(String(field), operator))));

  const read: Reader = choose((value) => {
    if (isObject(value)) return typeof value.field === 'string' && 'operator' in value ? rule(value) : mongo;
    if (!Array.isArray(value)) return undefined;
    return typeof value[0] === 'string' && typeof value[1] === 'string' && !JOINER.test(value[0])
      ? triple(value)
      : each(read);
  });
  return read;
}

export const filter = filterOn(fieldName);

/** Refuses the placeholders that this service cannot work out, in a filter that it runs. */
const placeholders: Reader = (place) => {
  const { value, path, setting, found } = place;
  const name = placeholderIn(value);
  if (name !== undefined && !isKnownPlaceholder(name) && !setting.hasOwnVariables)
    found.flaws.push({ rule: 'placeholder-unknown', path, severity: setting.severity, ...unknownPlaceholder(name) });
  else if (!isLiteral(value)) each(placeholders)(place);
};

/** A filter that is sent to this service as it is written. */
export const runFilterOn = (name: Reader): Reader => all(filterOn(name, name), placeholders);
export const runFilter = runFilterOn(fieldName);

/** A sort as text, such as `"-amount, name desc"`, or as a list. */
export const sort = choose((value) =>
  typeof value === 'string' ? matches(/(?:^|,)[^\w.,]*([\w.]+)/dg, fieldName) : Array.isArray(value) && each(sortEntry),
);
const sortEntry: Reader = choose((value) => (isObject(value) ? fieldEntry : sort));
