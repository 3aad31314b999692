import { execFileSync } from 'node:child_process';
import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { EXECUTABLE, ROOT } from './server';

/** The last release. A deployment must be able to roll forward from it, and back. */
const RELEASE = 'a20a544';

/** Builds the release from the repository's history, with its own dependencies, and gives its executable. */
export function buildRelease(folder: string) {
  const run = (command, args, input?) => execFileSync(command, args, { cwd: folder, input, stdio: 'pipe' });
  run('tar', ['x'], execFileSync('git', ['archive', RELEASE], { cwd: ROOT, maxBuffer: 1e8 }));
  run('npm', ['ci', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund']);
  // Compiling SQLite again would take minutes.
  const sqlite = 'node_modules/better-sqlite3';
  rmSync(join(folder, sqlite), { recursive: true });
  cpSync(join(ROOT, sqlite), join(folder, sqlite), { recursive: true });
  run('npx', ['nest', 'build']);
  return EXECUTABLE.replace(ROOT, folder);
}
