import { basename, dirname, resolve } from 'node:path';
import { builtInDatasource, checkAsStored, checkSources, type FileFlaw, loadHostFile } from '@metaledger/definitions';
import { quote } from '@metaledger/json';
import { TypeRegistry } from '@metaledger/model';
import { DataFolder } from '@metaledger/platform/files/data-folder';
import { EXIT, Failure } from '../../terminal/failure';
import { counted, print, printJson } from '../../terminal/terminal';
import { assertFile } from '../log-files';
import { asFinding, readFiles } from '../read-files';
import { printFindings, printNotRun, tally, typesNotRun } from '../reports';

export async function check(
  paths: string[],
  options: { stored?: boolean; connection?: string[]; host?: string; json?: boolean },
): Promise<void> {
  const types = await typesWith(options.host);
  const sources = await readFiles(paths, types, options.stored ? 'runtime' : 'code');
  const problems = [...sources.problems, ...ofUnknownTypes(sources.skipped, paths)];
  if (sources.items.length + problems.length + sources.packages.length === 0)
    throw new Failure(`There are no definition files in ${paths.join(', ')}.`);
  // Nothing is known here of a connection's mode, so it is given the one that refuses no binding.
  const known = [
    { name: 'default' },
    ...(options.connection ?? []).map((name) => ({ name, schemaMode: 'external', external: {} })),
  ];
  const builtIn = known.map((keys) => builtInDatasource(types, { ...keys, driver: 'memory', config: {} }, 'built in'));
  const findings = [...problems.map(asFinding), ...(options.stored ? checkAsStored : checkSources)(sources, builtIn)];
  const ok = findings.every(({ severity }) => severity !== 'error');
  const notRun = typesNotRun(sources);
  if (options.json) printJson({ ok, items: sources.items.length, findings, notRun });
  else {
    printFindings(findings);
    printNotRun(notRun);
    print(`${counted(sources.items.length, 'item')}: ${tally(findings)}.`);
  }
  if (!ok) process.exitCode = EXIT.failed;
}

async function typesWith(file: string | undefined): Promise<TypeRegistry> {
  const { datasourceRoot } = new DataFolder(process.env.METALEDGER_DATA);
  if (file === undefined) return new TypeRegistry({ datasourceRoot });
  assertFile(file);
  const { types: hostTypes, rules, functions } = await loadHostFile(file);
  try {
    return new TypeRegistry({ datasourceRoot, hostTypes, rules, functions });
  } catch (error) {
    throw new Failure(`${file}: ${(error as Error).message}`);
  }
}

/** A file that is named like a definition and was not judged must not count as passed. */
function ofUnknownTypes(skipped: readonly string[], roots: readonly string[]): FileFlaw[] {
  return skipped.flatMap((file) => {
    const isAtRoot = roots.some((root) => resolve(root) === resolve(dirname(file)));
    const type = /\.([^.]+)\.[^.]+$/.exec(basename(file))?.[1] ?? (isAtRoot ? undefined : basename(dirname(file)));
    if (type === undefined) return [];
    const message = `${quote(type)} is not a metadata type. If it is a host's, name the file that exports it with --host. Otherwise move this file out of the folder.`;
    return { file, line: 1, message };
  });
}
