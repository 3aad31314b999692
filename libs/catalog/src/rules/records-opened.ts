import type { Flaw } from '../finding';
import type { ObjectBody } from '../types/object/object-shape';
import { tenancyOf } from '../types/object/tenancy';

/** Warns that organizations would read each other's records. */
export function recordsOpened(before: ObjectBody, after: ObjectBody | undefined): Flaw[] {
  if (!after || tenancyOf(before) !== 'divided' || tenancyOf(after) !== 'shared') return [];
  const message = 'The object would be shared, so every organization could read the records of all the others.';
  const hint = 'To close it to organizations instead, leave "tenancy" out.';
  return [{ rule: 'records-opened', severity: 'warning', path: 'tenancy.enabled', message, hint }];
}
