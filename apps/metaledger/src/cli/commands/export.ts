import { statSync } from 'node:fs';
import { filesOfBundle, readingsOf, strayFiles, writeFiles } from '@metaledger/definitions';
import { wrongCall } from '../failure';
import { ServerClient, type ServerOptions } from '../server-client';
import { clearProgress, complain, counted, print, printJson, progress, safe } from '../terminal';

export async function exportFiles(
  folder: string,
  options: ServerOptions & { at?: string; exclude?: string; clean?: boolean },
): Promise<void> {
  if (statSync(folder, { throwIfNoEntry: false })?.isFile()) throw wrongCall(`${folder} is a file. Name a folder.`);
  const server = new ServerClient(options);
  const types = await server.types();
  progress(() => 'Fetching the catalog', true);
  const files = filesOfBundle(types, await server.json('GET', 'export', { at: options.at, exclude: options.exclude }));
  const strays = strayFiles(folder, files).filter((file) => readingsOf(types, file).length > 0);
  progress(() => `Writing ${counted(files.size, 'file')}`, true);
  writeFiles(folder, files, options.clean ? strays : []);
  clearProgress();
  if (options.json) printJson({ files: [...files.keys()], [options.clean ? 'removed' : 'others']: strays });
  else
    print(
      `Wrote ${counted(files.size, 'file')} to ${safe(folder)}${options.clean ? `, and removed ${strays.length}` : ''}.`,
    );
  if (strays[0] !== undefined && !options.clean) {
    complain(
      `The folder has ${counted(strays.length, 'other definition file')}, such as ${strays[0]}. \`apply\` would read those too; --clean removes them.`,
    );
  }
}
