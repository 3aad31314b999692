import { addTo } from '@metaledger/json';
import {
  Access,
  type Holder,
  itemRef,
  type ObjectBody,
  type PermissionBody,
  type SharingRule,
  sharingRuleOf,
  tenancyOf,
} from '@metaledger/model';
import { isEnabled } from '../packages/package';
import { Catalog } from '../state/catalog';
import { Memo } from '../state/memo';
import type { Served } from '../state/served';

export const PERMISSION_SET = 'permission';
export const SHARING_RULE = 'sharing_rule';

/** An organization's own set or copy, or else the environment's. That of a disabled package is not in force. */
export function setInForce(catalog: Catalog, name: string, organizationId: string | undefined): Served | undefined {
  const served = catalog.served(itemRef(PERMISSION_SET, name, organizationId));
  if (!served || isEnabled(catalog, served)) return served;
  return served.ref.organizationId === undefined ? undefined : setInForce(catalog, name, undefined);
}

const sharingRules = new Memo<Map<string, SharingRule[]>>(1);

function sharingRulesByObject(catalog: Catalog): Map<string, SharingRule[]> {
  const byObject = new Map<string, SharingRule[]>();
  for (const name of [...catalog.names(SHARING_RULE)].sort()) {
    const served = catalog.served({ type: SHARING_RULE, name });
    const rule = served?.definition.wellFormed && isEnabled(catalog, served) && sharingRuleOf(served.definition.body);
    if (rule) addTo(byObject, rule.object, rule);
  }
  return byObject;
}

/** A set that cannot be read may have restricted the others, so then none of them counts. */
function bodiesOf(held: readonly (Served | undefined)[]): PermissionBody[] {
  const sets = held.flatMap((served) => served?.definition ?? []);
  return sets.every(({ wellFormed }) => wellFormed) ? sets.map(({ body }) => body as PermissionBody) : [];
}

/** The access that some sets give in an organization, or in the environment. An organization's own sets govern only its own rows. */
export function accessOfSets(
  catalog: Catalog,
  organizationId: string | undefined,
  names: readonly string[],
  holder: Holder,
  catalogOf: (set: string) => Catalog = () => catalog,
): Access {
  return new Access((name) => {
    const served = catalog.served(itemRef('object', name, organizationId));
    if (!served?.definition.wellFormed) return undefined;
    const tenancy = tenancyOf(served.base.body, served.ref.organizationId);
    const isClosed = organizationId !== undefined && tenancy === 'unstated';
    const scope = tenancy === 'divided' ? organizationId : undefined;
    return {
      object: served.definition.body as ObjectBody,
      sets: isClosed ? [] : bodiesOf(names.map((set) => setInForce(catalogOf(set), set, scope))),
      sharingRules: sharingRules.get(catalog, '', () => sharingRulesByObject(catalog)).get(name) ?? [],
    };
  }, holder);
}
