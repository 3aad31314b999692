import { existsSync } from 'node:fs';
import { type FileFlaw, loadDefinitions, type Located, type Sources } from '@metaledger/definitions';
import type { Origin, TypeRegistry } from '@metaledger/model';
import { wrongCall } from '../terminal/failure';
import { clearProgress, complain, progress } from '../terminal/terminal';

export async function readFiles(paths: readonly string[], types: TypeRegistry, origin: Origin): Promise<Sources> {
  const absent = paths.find((path) => !existsSync(path));
  if (absent !== undefined) throw wrongCall(`There is no file or folder ${absent}.`);
  const sources = await loadDefinitions(paths, {
    types,
    origin,
    onProgress(done, total) {
      progress(() => `Reading files: ${done} of ${total}`);
    },
  });
  clearProgress();
  for (const file of sources.skipped)
    complain(`Passed over ${file}: a definition is <type>/<name>.EXT or <name>.<type>.EXT.`);
  return sources;
}

/** A problem with a file, in the shape of the findings that it is listed with. */
export const asFinding = ({ file, line, message }: FileFlaw): Located => ({
  rule: 'file-invalid',
  severity: 'error',
  code: 'custom',
  item: { type: '', name: '' },
  path: '',
  message,
  hint: '',
  file,
  line,
});
