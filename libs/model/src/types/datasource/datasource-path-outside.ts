import { isAbsolute, relative, resolve, sep } from 'node:path';
import type { Flaw } from '../../findings/finding';
import { type DatasourceBody, driverIdOf } from './datasource-shape';

export function isInside(root: string, file: string): boolean {
  const path = relative(root, resolve(root, file));
  return path !== '' && path.split(sep)[0] !== '..' && !isAbsolute(path);
}

/** A stored SQLite datasource must not open any file that it likes. */
export function datasourcePathOutside({ driver, config: { filename } }: DatasourceBody, root: string): Flaw[] {
  if (driverIdOf(driver) !== 'sqlite' || typeof filename !== 'string' || filename === ':memory:') return [];
  if (isInside(root, filename) && !filename.startsWith('file:') && !filename.includes('\0')) return [];
  const message = 'The file of a stored SQLite datasource must lie inside the datasource root.';
  const hint = 'Give a relative path such as "sales.db", or define the datasource in code.';
  return [
    { rule: 'datasource-path-outside', path: 'config.filename', target: filename, message, hint, refusesDraft: true },
  ];
}
