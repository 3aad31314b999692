import { isObject, nameAt, quote } from '@metaledger/json';
import type { Manifest, RawFinding } from '@metaledger/model';
import type { Inspection } from '../edits/trial';
import type { Catalog } from '../state/catalog';
import { packageOf } from './package';
import { manifestsIn } from './package-proposal';

/** Warns of a dependency that is not installed. `dependencies` maps ids to versions, or is a list of ids. */
export const packageDependencyMissing: Inspection = ({ after, events }) =>
  manifestsIn(events).flatMap((manifest) => missingFor(after, manifest));

function missingFor(after: Catalog, { id, dependencies }: Manifest): RawFinding[] {
  const listed: unknown[] = Array.isArray(dependencies)
    ? dependencies
    : Object.keys(isObject(dependencies) ? dependencies : {});
  return listed
    .map((entry) => nameAt(entry, 'id') ?? nameAt(entry, 'packageId') ?? entry)
    .filter((needed) => typeof needed === 'string')
    .filter((needed) => !packageOf(after, needed))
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
