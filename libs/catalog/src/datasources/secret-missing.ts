import { quote } from '@metaledger/json';
import type { Definition, ItemRef, RawFinding } from '@metaledger/model';
import type { Requester } from '../access/caller';
import type { Inspection } from '../edits/trial';
import { namesEverOf } from '../identity/present-name';
import type { Catalog } from '../state/catalog';

/** A `sealed:` reference works only in the log that holds its secret, and only for the datasource that it was sealed for. */
export function secretMissing(
  catalog: Catalog,
  ref: ItemRef,
  definition: Definition | undefined,
  holdsSecret: Requester['holdsSecret'],
): RawFinding[] {
  const reference = secretOf(definition);
  if (reference === undefined || (holdsSecret?.(reference, namesEverOf(catalog, ref)) ?? true)) return [];
  const message = `This log holds no such sealed secret for the datasource ${quote(ref.name)}.`;
  const hint = 'Send the secret to /datasources first, use "env:NAME", or apply with --exclude datasource.';
  return [{ rule: 'secret-missing', item: ref, path: 'external.credentialsRef', message, hint }];
}

/** A secret that was missing already blocks nothing, like any standing finding. */
export const secretNewlyMissing: Inspection = ({ renamed, effective, requester }) =>
  effective.flatMap(({ ref, definition }) =>
    secretOf(definition) === secretOf(renamed.slot(ref)?.active)
      ? []
      : secretMissing(renamed, ref, definition, requester.holdsSecret),
  );

const secretOf = (definition: Definition | undefined): string | undefined =>
  definition?.type.secretOf?.(definition.body);
