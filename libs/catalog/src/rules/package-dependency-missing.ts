import type { RawFinding } from '../finding';
import type { Manifest } from '../input/manifest';
import { quote } from '../item-ref';
import { isObject } from '../json/json';
import { nameAt } from '../references/reader';
import type { Catalog } from '../state/catalog';

/** Warns of a dependency that is not installed. `dependencies` maps ids to versions, or is a list of ids. */
export function packageDependencyMissing(after: Catalog, { id, dependencies }: Manifest): RawFinding[] {
  const listed: unknown[] = Array.isArray(dependencies)
    ? dependencies
    : Object.keys(isObject(dependencies) ? dependencies : {});
  return listed
    .map((entry) => nameAt(entry, 'id') ?? nameAt(entry, 'packageId') ?? entry)
    .filter((needed) => typeof needed === 'string')
    .filter((needed) => !after.package(needed))
    .map((needed) => ({
      rule: 'package-dependency-missing',
      severity: 'warning',
      item: { type: 'package', name: id },
      path: 'dependencies',
      target: needed,
      message: `Package ${quote(id)} depends on ${quote(needed)}, which is not installed.`,
      hint: 'Install that package, unless the host platform provides it.',
    }));
}
