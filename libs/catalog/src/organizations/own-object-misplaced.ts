import {
  datasourceOf,
  type Definition,
  type ItemRef,
  type ObjectBody,
  type Refusal,
  refusalFor,
} from '@metaledger/model';

/** An organization's object lives on the default datasource. This comes first, so that no finding tells which others exist. */
export function ownObjectMisplaced(item: ItemRef, definition: Definition | undefined): Refusal | undefined {
  if (!definition?.type.isExtensible || item.organizationId === undefined) return undefined;
  const object = definition.body as ObjectBody;
  const paths = [datasourceOf(object) !== 'default' && 'datasource', object.external !== undefined && 'external'];
  const findings = paths
    .filter((path) => path !== false)
    .map((path) => ({
      rule: 'own-object-misplaced',
      item,
      path,
      message: "An organization's object cannot choose a datasource or an external table.",
      hint: `Leave "${path}" out.`,
    }));
  return findings.length > 0 ? refusalFor('INVALID_METADATA', findings) : undefined;
}
