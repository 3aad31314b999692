import { Catalog, type Package, packageIdsOf, packageOf, policyOf } from '@metaledger/catalog';
import { diffJson, sameJson } from '@metaledger/json';
import { SettingDifference } from './audit.replies';

/** How the policy and the packages differ between two catalogs. */
export function settingDifferences(before: Catalog, after: Catalog): SettingDifference[] {
  const [was, is] = [before, after].map((catalog) => ({ requiredApprovals: 0, ...policyOf(catalog) }));
  const policy = sameJson(was, is) ? [] : [{ setting: 'policy', action: 'update', ...diffJson(was, is) } as const];
  const ids = [...new Set([before, after].flatMap(packageIdsOf))].sort();
  return [...policy, ...ids.flatMap((id) => packageDifference(id, packageOf(before, id), packageOf(after, id)))];
}

function packageDifference(packageId: string, before?: Package, after?: Package): SettingDifference[] {
  if (before?.enabled === after?.enabled && sameJson(before?.manifest, after?.manifest)) return [];
  const switched = after?.enabled ? 'enable' : 'disable';
  const action = !before ? 'create' : !after ? 'delete' : before.enabled === after.enabled ? 'update' : switched;
  return [{ setting: 'package', packageId, action, ...diffJson(before?.manifest, after?.manifest) }];
}
