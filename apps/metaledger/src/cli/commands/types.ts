import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { catalogOf, DefinitionsError } from '@metaledger/definitions';
import { itemRef, type ObjectBody, TypeRegistry } from '@metaledger/model';
import { decodeText } from '@metaledger/platform/files/text';
import { recordTypes } from '@metaledger/records/typescript/record-types';
import { Failure, wrongCall } from '../../terminal/failure';
import { counted, print, printJson, safe } from '../../terminal/terminal';
import { readFiles } from '../read-files';
import { connect, type ServerOptions } from '../server';

interface Options extends ServerOptions {
  out: string;
  check?: boolean;
  change?: string;
}

interface Objects {
  objects: ObjectBody[];
  /** The names of those that belong to an organization. */
  own: Set<string>;
}

export async function types(paths: string[], options: Options): Promise<void> {
  const { out, check, json } = options;
  const { objects, own } = await (paths.length > 0 ? objectsInFiles(paths, options) : objectsOnServer(options));
  const text = recordTypes(objects, own);
  // Git may have checked the file out with other line ends.
  const isCurrent = existsSync(out) && decodeText(readFileSync(out)).replaceAll('\r\n', '\n') === text;
  if (!isCurrent && !check) {
    mkdirSync(dirname(out), { recursive: true });
    writeFileSync(out, text);
  }
  if (json) printJson({ file: out, objects: objects.length, wasCurrent: isCurrent });
  if (!isCurrent && check) throw new Failure(`${out} is out of date. Run this again without --check.`);
  if (!json)
    print(`${safe(out)} ${isCurrent ? 'already has' : 'now has'} the types of ${counted(objects.length, 'object')}.`);
}

async function objectsOnServer(options: Options): Promise<Objects> {
  const [server, { change }] = [connect(options), options];
  const { items } = await server.get('/meta/{type}', { path: { type: 'object' }, query: { change } });
  const found = await server.get('/meta/_search', {
    query: { type: 'object', change, limit: Number.MAX_SAFE_INTEGER },
  });
  const own = found.items.filter(({ organizationId, shadowed }) => organizationId !== undefined && !shadowed);
  return { objects: items as ObjectBody[], own: new Set(own.map(({ name }) => name)) };
}

async function objectsInFiles(paths: string[], { organization, change }: Options): Promise<Objects> {
  if (change !== undefined) throw wrongCall('--change is read from a server, so it cannot go with files.');
  const sources = await readFiles(paths, new TypeRegistry(), 'code');
  if (sources.problems.length > 0) throw new DefinitionsError(sources.problems);
  if (sources.items.length === 0) throw new Failure(`There are no definition files in ${paths.join(', ')}.`);
  const malformed = sources.items.find(({ definition }) => definition.type.isSchema && !definition.wellFormed);
  if (malformed) throw new Failure(`${malformed.definedIn} is not valid. \`metaledger check\` says why.`);
  const catalog = catalogOf(sources);
  const served = [...catalog.names('object', organization)].flatMap(
    (name) => catalog.served(itemRef('object', name, organization)) ?? [],
  );
  return {
    objects: served.map(({ definition }) => definition.body as ObjectBody),
    own: new Set(served.flatMap(({ ref }) => (ref.organizationId === undefined ? [] : ref.name))),
  };
}
