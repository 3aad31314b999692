import { type DataError, fieldError } from '@metaledger/databases';
import { isObject, own, quote } from '@metaledger/json';
import { isOrganizationId, OWNER } from '@metaledger/model';
import { textOfValue } from '../columns/codec';
import { isBlank, type Row } from '../columns/table';
import type { Tenant } from '../tables/tenant';

/** The rules on whose row a record of a divided object is. */

export const ownerOf = (record: Row): string | undefined =>
  isBlank(own(record, OWNER)) ? undefined : textOfValue(record[OWNER]);

const refusal = (field: string, code: string, says: string, index?: number): DataError =>
  Object.assign(fieldError('VALIDATION_FAILED', [{ field, code, message: `${quote(field)} ${says}.`, index }]), {
    index,
  });

/** The organization that a write names, if any. In an organization, it can name no other. */
export function ownerNamedIn(input: unknown, { organizationId }: Tenant, index?: number): string | undefined {
  const named = isObject(input) ? ownerOf(input) : undefined;
  if (named !== undefined && !isOrganizationId(named))
    throw refusal(OWNER, 'invalid_type', "must be an organization's id", index);
  if (named !== undefined && named !== (organizationId ?? named))
    throw refusal(OWNER, 'readonly', 'must be the organization that the request acts in', index);
  return named;
}

/** Whether an id is taken would tell of another organization's record. */
export function assertMayGiveId(input: unknown, { actsBy }: Tenant, index?: number): void {
  if (actsBy === 'binding' && isObject(input) && (own(input, 'id') ?? null) !== null)
    throw refusal('id', 'readonly', "is chosen by the service for an organization's token", index);
}

/** The organization that a new record belongs to. */
export function ownerOfNew(input: unknown, tenant: Tenant, index?: number): string {
  const owner = ownerNamedIn(input, tenant, index) ?? tenant.organizationId;
  if (owner !== undefined) return owner;
  throw refusal(OWNER, 'required', 'is required, unless X-Organization-Id names the organization', index);
}

/** A row holds its organization's own fields and is named by its other records, so it cannot leave. */
export function assertStaysWithOwner(previous: Row, changed: readonly string[]): void {
  if (changed.includes(OWNER) && ownerOf(previous) !== undefined)
    throw refusal(OWNER, 'readonly', 'cannot be changed once a record belongs to an organization');
}
