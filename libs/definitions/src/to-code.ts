import { Code, type CodeItem } from '@metaledger/catalog';
import type { JsonObject } from '@metaledger/json';
import { Definition, describeItem, isError, nameKey, type TypeRegistry } from '@metaledger/model';
import { DefinitionsError, type FileFlaw } from './errors';
import type { SourceItem, Sources } from './sources';

/** A datasource that exists with no file: `default`, or a connection that the host registers. */
export function builtInDatasource(
  types: TypeRegistry,
  body: JsonObject & { name: string },
  definedIn: string,
): CodeItem {
  return {
    ref: { type: 'datasource', name: body.name },
    definition: Definition.of(types.require('datasource'), body, 'code'),
    definedIn,
  };
}

/** Why these sources cannot run as code. A broken reference is no such reason. */
function flawsAsCode(sources: Sources, builtIn: readonly CodeItem[]): FileFlaw[] {
  const problems = [...sources.problems];
  const owners = new Map(builtIn.map(({ ref, definedIn }) => [nameKey(ref), definedIn]));
  const report = (item: SourceItem, path: string, message: string): void => {
    problems.push({
      file: item.file,
      line: item.lineOf(path),
      message: `${describeItem(item.ref)}${path && ` at ${path}`}: ${message}`,
    });
  };
  for (const item of sources.items) {
    const { ref, definition } = item;
    for (const flaw of definition.flaws) {
      if (flaw.stopsDeployment) report(item, flaw.path, `${flaw.message} ${flaw.hint}`);
      else if (!definition.wellFormed && isError(flaw)) report(item, flaw.path, flaw.message);
    }
    if (ref.organizationId !== undefined) report(item, '_organizationId', 'Code is the same for every organization.');
    for (const name of [ref.name, ...(definition.entries?.keys() ?? [])]) {
      const owner = owners.get(nameKey({ ...ref, name }));
      if (owner !== undefined) report(item, '', `The name "${name}" is defined twice: here and by ${owner}.`);
      owners.set(nameKey({ ...ref, name }), item.file);
    }
  }
  return problems;
}

export function toCode(sources: Sources, builtIn: readonly CodeItem[]): Code {
  const problems = flawsAsCode(sources, builtIn);
  if (problems.length > 0) throw new DefinitionsError(problems);
  const items = sources.items.map(({ ref, definition, packageId, definedIn, identities }) => ({
    ref,
    identities,
    definition: definition.withoutCredentials(),
    packageId,
    definedIn,
  }));
  return new Code([...builtIn, ...items], sources.packages);
}
