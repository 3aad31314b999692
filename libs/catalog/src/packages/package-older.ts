import compare from 'semver/functions/compare';
import valid from 'semver/functions/valid';
import { quote } from '@metaledger/json';
import type { Manifest, RawFinding } from '@metaledger/model';
import type { Inspection } from '../edits/trial';
import type { Catalog } from '../state/catalog';
import { packageOf } from './package';
import { manifestsIn } from './package-proposal';

/** Warns when a package's version goes down, which is usually a deployment of stale files. */
export const packageOlder: Inspection = ({ before, events }) =>
  manifestsIn(events).flatMap((manifest) => goingBack(before, manifest));

function goingBack(before: Catalog, { id, version }: Manifest): RawFinding[] {
  const [next, installed] = [valid(version, true), valid(packageOf(before, id)?.manifest.version, true)];
  if (next === null || installed === null || compare(next, installed) >= 0) return [];
  const message = `Version ${next} of package ${quote(id)} is older than the installed ${installed}.`;
  const about = { rule: 'package-older', severity: 'warning', item: { type: 'package', name: id } } as const;
  return [{ ...about, path: 'version', message, hint: 'Check that you mean to go back.' }];
}
