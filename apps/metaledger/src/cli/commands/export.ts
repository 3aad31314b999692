import { statSync } from 'node:fs';
import { filesOfBundle, isBehindLink, strayFiles, writeFiles } from '@metaledger/definitions';
import { wrongCall } from '../../terminal/failure';
import { clearProgress, complain, counted, print, printJson, progress, safe } from '../../terminal/terminal';
import { connect, type ServerOptions } from '../server';
import { typesOf } from '../server-types';

export async function exportFiles(
  folder: string,
  options: ServerOptions & { at?: string; exclude?: string; clean?: boolean; allOrganizations?: boolean },
): Promise<void> {
  if (statSync(folder, { throwIfNoEntry: false })?.isFile()) throw wrongCall(`${folder} is a file. Name a folder.`);
  const server = connect(options);
  const types = await typesOf(server);
  progress(() => 'Fetching the catalog', true);
  const files = filesOfBundle(
    types,
    await server.get('/export', {
      query: { at: options.at, exclude: options.exclude?.split(','), environmentOnly: !options.allOrganizations },
    }),
  );
  const strays = strayFiles(types, folder, files);
  const isRemoved = (file: string): boolean => options.clean === true && !isBehindLink(folder, file);
  const [removed, others] = [strays.filter(isRemoved), strays.filter((file) => !isRemoved(file))];
  progress(() => `Writing ${counted(files.size, 'file')}`, true);
  writeFiles(folder, files, removed);
  clearProgress();
  if (options.json) printJson({ files: [...files.keys()], removed: options.clean && removed, others });
  else
    print(
      `Wrote ${counted(files.size, 'file')} to ${safe(folder)}${options.clean ? `, and removed ${removed.length}` : ''}.`,
    );
  if (others[0] !== undefined) {
    const remedy = options.clean ? 'they lie behind a link, and were left alone' : '--clean removes them';
    complain(
      `The folder has ${counted(others.length, 'other definition file')}, such as ${others[0]}. \`apply\` would read those too; ${remedy}.`,
    );
  }
}
