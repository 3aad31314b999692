import { nameAt, own, quote, valueAt, words } from '@metaledger/json';
import { isComputed } from '../../fields/computed-fields';
import { fieldOf, followPath, isConcealed, relationshipOf } from '../../fields/field-paths';
import { notSummable } from '../../fields/field-types';
import type { ObjectBody } from '../../fields/object-shape';
import type { FlawDetail } from '../../findings/finding';
import { filter } from '../../references/filters';
import { refer } from '../../references/names';
import { child, keys, ofObjectAt, type Reader, readReferences } from '../../references/reader';
import { lookupsCrossed, type Resolve } from '../../references/reference';

const OPERATORS = words('$eq $ne $gt $gte $lt $lte $in $nin $between $null $contains $startsWith $and $or $not');

/** Reads a field's `summaryOperations`, which must add up numbers, read no secret, and have a way back to their parent. */
export const summaryInvalid: Reader = (place) => {
  const { value, setting } = place;
  const [name, field = '', operation = ''] = ['object', 'field', 'function'].map((key) => nameAt(value, key));
  const parent = setting.object;
  if (name === undefined || parent === undefined) return;
  const about = { rule: 'summary-invalid', target: { type: 'object', name } };

  const checkField = (object: ObjectBody, resolve: Resolve): FlawDetail | undefined => {
    const names = field.split('.');
    const hop = followPath(resolve, object, names)[names.length - 1];
    if (!hop?.field || operation === 'count') return undefined;
    if (isConcealed(hop.field))
      return { message: 'A summary cannot read a password or a secret.', hint: 'Use another field.' };
    return notSummable(operation, hop, resolve);
  };
  refer(child(place, 'field', field), { ...about, check: checkField, listens: lookupsCrossed(field) });

  const checkFilter = (object: ObjectBody): FlawDetail | undefined => {
    const operator = [...JSON.stringify(valueAt(value, 'filter')).matchAll(/"(\$\w+)":/g)].find(
      ([, key = '']) => !OPERATORS.includes(key),
    )?.[1];
    if (operator !== undefined)
      return {
        message: `Records cannot be filtered with ${operator}, so the summary is null.`,
        hint: `Use ${OPERATORS.join(' ')}.`,
      };
    const named = readReferences(ofObjectAt('object', keys({ filter })), value).references;
    const unusable = named.find(({ need }) => {
      const filtered = own(object.fields, need?.name ?? '');
      return need?.name.includes('.') === true || (filtered && (isConcealed(filtered) || isComputed(filtered)));
    });
    if (!unusable) return undefined;
    const message = `Records cannot be filtered by ${quote(unusable.need?.name ?? '')}, so the summary is null.`;
    return { message, hint: 'Filter by a stored field of that object, other than a password or a secret.' };
  };
  if (valueAt(value, 'filter') !== undefined)
    refer(child(place, 'filter', field), { ...about, severity: 'warning', check: checkFilter });

  // The parent is often saved before the lookup to it can be, so this only warns.
  const checkLink = (object: ObjectBody): FlawDetail | undefined => {
    const link = relationshipOf(object, parent, valueAt(value, 'relationshipField'));
    if (link !== undefined && (fieldOf(object, link)?.reference ?? parent) === parent) return undefined;
    const message = `Object ${quote(name)} has no such lookup to ${quote(parent)}, so the summary is null.`;
    return { message, hint: 'Add one, or name it in "relationshipField".' };
  };
  refer(child(place, 'object', name), { ...about, severity: 'warning', check: checkLink });
};
