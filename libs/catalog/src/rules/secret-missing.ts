import type { Requester } from '../caller';
import type { Definition } from '../definition';
import type { RawFinding } from '../finding';
import { type ItemRef, quote } from '../item-ref';
import { namesEverOf } from '../reads/present-name';
import type { Catalog } from '../state/catalog';
import { sealedReferenceOf } from '../types/datasource/credentials';

/** A `sealed:` reference works only in the log that holds its secret, and only for the datasource that it was sealed for. */
export function secretMissing(
  catalog: Catalog,
  ref: ItemRef,
  definition: Definition | undefined,
  holdsSecret: Requester['holdsSecret'],
): RawFinding[] {
  const reference = ref.type === 'datasource' ? sealedReferenceOf(definition?.body) : undefined;
  if (reference === undefined || (holdsSecret?.(reference, namesEverOf(catalog, ref)) ?? true)) return [];
  const message = `This log holds no such sealed secret for the datasource ${quote(ref.name)}.`;
  const hint = 'Send the secret to /datasources first, use "env:NAME", or apply with --exclude datasource.';
  return [{ rule: 'secret-missing', item: ref, path: 'external.credentialsRef', message, hint }];
}
