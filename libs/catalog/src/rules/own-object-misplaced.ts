import type { Definition } from '../definition';
import { refusalFor } from '../gate/present';
import type { ItemRef } from '../item-ref';
import type { Refusal } from '../refusal';
import { datasourceOf, type ObjectBody } from '../types/object/object-shape';

/** An organization's object lives on the default datasource. This comes first, so that no finding tells which others exist. */
export function ownObjectMisplaced(item: ItemRef, definition: Definition | undefined): Refusal | undefined {
  if (item.type !== 'object' || item.organizationId === undefined || !definition) return undefined;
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
