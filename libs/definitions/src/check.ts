import { Catalog, Code, finish, isObject, own, present, standingFindings } from '@metaledger/catalog';
import type { CodeItem, Finding, RawFinding } from '@metaledger/catalog';
import type { Sources } from './sources';

export type Located = Finding & { file?: string; line?: number };

/** Adds to a finding the file and line that it is about, if its item came from these sources. */
export function locate(sources: Sources, finding: Finding): Located {
  const { item, path } = finding;
  const [top, field = ''] = path.split('.');
  const extension = sources.extensions.findLast(
    ({ definition: { body } }) =>
      item.type === 'object' &&
      body.extend === item.name &&
      top === 'fields' &&
      isObject(body.fields) &&
      own(body.fields, field),
  );
  const source = extension ?? sources.find(item) ?? sources.find({ type: item.type, name: item.name });
  return source ? { ...finding, file: source.file, line: source.lineOf(path) } : finding;
}

/** Judges files as a catalog of their own. `known` is what exists beside them, such as the default datasource. */
export function checkSources(sources: Sources, known: readonly CodeItem[]): Located[] {
  const isShared = ({ ref }: { ref: Finding['item'] }): boolean => ref.organizationId === undefined;
  const clashes = known
    .filter(({ ref }) => sources.find(ref))
    .map(({ ref }): RawFinding => ({
      rule: 'code-defined',
      item: ref,
      path: 'name',
      message: 'This datasource always exists, and cannot be defined again.',
      hint: 'Use another name.',
    }));
  const catalog = new Catalog(sources.types, new Code([...known, ...sources.items.filter(isShared)], sources.packages));
  for (const { ref, definition } of sources.items.filter((item) => !isShared(item))) {
    catalog.put({ ref, version: 1, activeVersion: 1, active: definition });
  }
  return present([...clashes, ...finish(standingFindings(catalog))], Infinity).map((finding) =>
    locate(sources, finding),
  );
}
