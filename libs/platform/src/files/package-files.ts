import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

/** The sources and the build stand at different depths below it. */
const rootAbove = (folder: string): string =>
  existsSync(join(folder, 'package.json')) || dirname(folder) === folder ? folder : rootAbove(dirname(folder));

const ROOT = rootAbove(__dirname);

export const VERSION = (JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8')) as { version: string }).version;

export const CONSOLE_FOLDER = join(ROOT, 'dist', 'console');

export const OPENAPI_FILE = join(ROOT, 'dist', 'openapi.json');

export const SQLITE_CHILD_FILE = join(ROOT, 'dist/libs/datasources/src/drivers/sqlite/sqlite.child.js');

export const ERASE_WORKER_FILE = join(ROOT, 'dist/libs/event-log/src/stores/sqlite/sqlite-erase.worker.js');
export const SCAN_WORKER_FILE = join(ROOT, 'dist/libs/event-log/src/stores/sqlite/sqlite-scan.worker.js');
