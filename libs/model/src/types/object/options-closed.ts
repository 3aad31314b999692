import { type JsonObject, own, quote } from '@metaledger/json';
import type { Field } from '../../fields/field';
import { hasChoices } from '../../fields/field-values';
import type { ObjectBody } from '../../fields/object-shape';
import type { FlawDetail } from '../../findings/finding';
import { refer } from '../../references/names';
import type { Reader } from '../../references/reader';

/** An extension adds options only to a field that invites them. */
export const optionsClosed: Reader = (place) => {
  const { key, setting } = place;
  const check = (object: JsonObject): FlawDetail | undefined => {
    const field = own((object as ObjectBody).fields, key);
    if (!field || takesOwnOptions(field)) return undefined;
    const hint = 'That needs "allowOwnOptions": true on a field with options. Add a field of your own instead.';
    return { target: key, message: `Field ${quote(key)} takes no further options.`, hint };
  };
  refer(place, { rule: 'options-closed', target: { type: 'object', name: setting.object ?? '' }, check });
};

export const takesOwnOptions = (field: Field): boolean => field.allowOwnOptions === true && hasChoices(field);
