import { type Field, isComputedDefault, type ObjectBody, STAMPS, valueFlaw, valueKindOf } from '@metaledger/model';

/** What the service gives a record by itself: system fields and defaults. */

export interface Author {
  name: string;
  now: string;
  /** A member's new record is its own in an external table too, and when it leaves the owner empty. */
  isMember?: boolean;
  /** Both keep the given numbers, authors and times, and may start in any state. A seed may also move to any. */
  loads?: 'migration' | 'seed';
}

const OWNERSHIP: Record<string, Field> = {
  organization_id: { type: 'text' },
  owner_id: { type: 'text' },
  owning_business_unit_id: { type: 'text' },
};

export const withSystemFields = (object: ObjectBody): Record<string, Field> => ({
  id: { type: 'text' },
  ...object.fields,
  ...OWNERSHIP,
  ...object.fields,
  ...STAMPS,
});

export function defaultOf(field: Field, { name, now }: Author): unknown {
  const kind = valueKindOf(field);
  const { defaultValue, options = [] } = field;
  if (defaultValue === undefined) {
    const chosen = options.filter((option) => option.default === true).map(({ value }) => value);
    return kind === 'texts' && chosen.length > 0 ? chosen : chosen[0];
  }
  if (!isComputedDefault(defaultValue)) return defaultValue;
  const today = kind === 'date' ? now.slice(0, 10) : kind === 'time' ? now.slice(11, 19) : now;
  // Expressions are not run, and a token means nothing to a field that cannot hold it.
  const value =
    defaultValue === 'NOW()' ? today : defaultValue === 'current_user' ? (kind === 'texts' ? [name] : name) : undefined;
  return value === undefined || valueFlaw(field, value) ? undefined : value;
}
