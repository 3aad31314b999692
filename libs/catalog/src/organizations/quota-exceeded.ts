import { quote } from '@metaledger/json';
import { partsIn, type Quotas, type RawFinding } from '@metaledger/model';
import type { Staged } from '../edits/trial';
import type { Catalog } from '../state/catalog';
import { schemaOf } from '../state/own-items';

/** An organization's objects and fields are limited. One that is past a lowered quota may keep what it has. */
export function quotaExceeded({ before, after, effective }: Staged): RawFinding[] {
  const adding = effective.filter(
    ({ ref, definition }) => ref.organizationId !== undefined && definition?.type.isSchema,
  );
  const byOrganization = new Map(adding.map(({ ref }) => [ref.organizationId ?? '', ref]));
  return [...byOrganization].flatMap(([id, item]) => {
    const [was, is] = [usageOf(before, id), usageOf(after, id)];
    return (['objects', 'fields'] as const)
      .filter((what) => is[what] > Math.max(was[what], after.types.quotas[what]))
      .map((what) => ({
        rule: 'quota-exceeded',
        item,
        path: what === 'fields' ? what : '',
        message: `Organization ${quote(id)} would have ${is[what]} ${what} of its own, and may have ${after.types.quotas[what]}.`,
        hint: 'Remove some, or ask the operator to raise the quota.',
      }));
  });
}

function usageOf(catalog: Catalog, organizationId: string): Quotas {
  const slots = schemaOf(catalog, organizationId);
  return {
    objects: slots.filter(({ ref }) => ref.type === 'object').length,
    fields: slots.reduce((sum, { active }) => sum + partsIn(active?.body, 'field').size, 0),
  };
}
