import { builtInDatasource, checkAsStored, checkSources } from '@metaledger/definitions';
import { TypeRegistry } from '@metaledger/model';
import { DataFolder } from '@metaledger/platform/files/data-folder';
import { EXIT, Failure } from '../../terminal/failure';
import { counted, print, printJson } from '../../terminal/terminal';
import { asFinding, readFiles } from '../read-files';
import { printFindings, printNotRun, tally, typesNotRun } from '../reports';

export async function check(
  paths: string[],
  options: { stored?: boolean; connection?: string[]; json?: boolean },
): Promise<void> {
  const types = new TypeRegistry({ datasourceRoot: new DataFolder(process.env.METALEDGER_DATA).datasourceRoot });
  const sources = await readFiles(paths, types, options.stored ? 'runtime' : 'code');
  if (sources.items.length + sources.problems.length + sources.packages.length === 0)
    throw new Failure(`There are no definition files in ${paths.join(', ')}.`);
  // Nothing is known here of a connection's mode, so it is given the one that refuses no binding.
  const known = [
    { name: 'default' },
    ...(options.connection ?? []).map((name) => ({ name, schemaMode: 'external', external: {} })),
  ];
  const builtIn = known.map((keys) => builtInDatasource(types, { ...keys, driver: 'memory', config: {} }, 'built in'));
  const findings = [
    ...sources.problems.map(asFinding),
    ...(options.stored ? checkAsStored : checkSources)(sources, builtIn),
  ];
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
