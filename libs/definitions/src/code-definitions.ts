import type { Code } from '@metaledger/catalog';
import { type DatasourceBody, TypeRegistry } from '@metaledger/model';
import type { Logger, RecordFiles, ServiceOptions } from '@metaledger/platform';
import { connectionNameTaken, type ConnectionTarget, defaultDatasource, hostConnection } from './code-datasources';
import { type DefaultHome, locateDefault } from './default-home';
import { loadDefinitions } from './load';
import { toCode } from './to-code';

/** What a node is given in code: its types, its definitions, and how to connect to each datasource among them. */
export class CodeDefinitions {
  constructor(
    readonly types: TypeRegistry,
    readonly code: Code,
    readonly targets: ReadonlyMap<string, ConnectionTarget>,
    readonly defaultHome: DefaultHome,
  ) {}
}

export async function loadCode(options: ServiceOptions, files: RecordFiles, logger: Logger): Promise<CodeDefinitions> {
  const types = new TypeRegistry({
    datasourceRoot: files.folder.datasourceRoot,
    hostTypes: options.types,
    rules: options.rules,
    functions: options.functions,
    quotas: options.organizationQuotas,
  });
  const defaultHome = await locateDefault(files, options.defaultDatasource);
  const builtIn = [
    defaultDatasource(types, defaultHome),
    ...(options.connections ?? []).map((given) => hostConnection(types, given)),
  ];
  const targets = new Map<string, ConnectionTarget>();
  for (const { item, target } of builtIn) {
    if (targets.has(item.ref.name)) throw connectionNameTaken(item.ref.name);
    targets.set(item.ref.name, target);
  }
  const sources = await loadDefinitions([options.definitions ?? []].flat(), { types, origin: 'code' });
  const builtInItems = builtIn.map(({ item }) => item);
  const code = toCode(sources, builtInItems);
  for (const file of sources.skipped) logger.warn({ file }, 'passed over a file that is named like no definition');
  for (const { file, message } of sources.warnings) logger.warn({ file }, message);
  for (const { ref, definition } of sources.items)
    if (ref.type === 'datasource') targets.set(ref.name, { body: definition.body as DatasourceBody, stored: false });
  return new CodeDefinitions(types, code, targets, defaultHome);
}
