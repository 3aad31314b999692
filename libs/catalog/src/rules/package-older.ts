import compare from 'semver/functions/compare';
import valid from 'semver/functions/valid';
import type { RawFinding } from '../finding';
import type { Manifest } from '../input/manifest';
import { quote } from '../item-ref';
import type { Catalog } from '../state/catalog';

/** Warns when a package's version goes down, which is usually a deployment of stale files. */
export function packageOlder(before: Catalog, { id, version }: Manifest): RawFinding[] {
  const [next, installed] = [valid(version, true), valid(before.package(id)?.manifest.version, true)];
  if (next === null || installed === null || compare(next, installed) >= 0) return [];
  const message = `Version ${next} of package ${quote(id)} is older than the installed ${installed}.`;
  const about = { rule: 'package-older', severity: 'warning', item: { type: 'package', name: id } } as const;
  return [{ ...about, path: 'version', message, hint: 'Check that you mean to go back.' }];
}
