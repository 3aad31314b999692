import {
  type Catalog,
  CatalogState,
  Code,
  type CodeItem,
  decide,
  finish,
  secretMissing,
  standingFindings,
} from '@metaledger/catalog';
import { memberOf } from '@metaledger/expressions';
import { isObject, own } from '@metaledger/json';
import {
  asDeployed,
  EXTENSION,
  type Finding,
  itemKey,
  present,
  type RawFinding,
  Refusal,
  sharedRef,
} from '@metaledger/model';
import { descend, positionOfCharacter } from './formats/document';
import type { Sources } from './sources';

export type Located = Finding & { file?: string; line?: number; column?: number };

/** Adds to a finding the file and line that it is about, if its item came from these sources, as applied in an organization or in none. */
export function locate(sources: Sources, finding: Finding, organizationId?: string): Located {
  const { item, path, range } = finding;
  const [top, field = ''] = path.split('.');
  const extension = sources.extensions.findLast(
    ({ definition: { body } }) =>
      item.type === 'object' &&
      body.extend === item.name &&
      top === 'fields' &&
      isObject(body.fields) &&
      own(body.fields, field),
  );
  const source =
    extension ??
    sources.find(item) ??
    (item.organizationId === organizationId ? sources.find(sharedRef(item)) : undefined);
  if (!source) return finding;
  const { file, text, definition } = source;
  const line = source.lineOf(path);
  const value = descend<unknown>(definition.body, path.split('.'), (node, key) =>
    memberOf(node, Array.isArray(node) ? Number(key) : key),
  );
  const position =
    range && text !== undefined && typeof value === 'string' && positionOfCharacter(text, line, value, range.start);
  return { ...finding, file, line, ...position };
}

/** Judges files as a catalog of their own. `known` is what exists beside them, such as the default datasource. */
export function checkSources(sources: Sources, known: readonly CodeItem[]): Located[] {
  const clashes = known
    .filter(({ ref }) => sources.find(ref))
    .map(({ ref }): RawFinding => ({
      rule: 'code-defined',
      item: ref,
      path: 'name',
      message: 'This datasource always exists, and cannot be defined again.',
      hint: 'Use another name.',
    }));
  const standing = finish(standingFindings(catalogOf(sources, known))).map(asDeployed);
  const findings = present([...clashes, ...standing], Infinity);
  return [...sources.warnings, ...findings.map((finding) => locate(sources, finding))];
}

/** The same for files that `apply` would store. It puts that very command to an empty catalog, so the verdicts agree. */
export function checkAsStored(sources: Sources, known: readonly CodeItem[]): Located[] {
  const { items, packages, types } = sources;
  // Nothing is shadowed in an empty catalog: the apply refuses such a clash.
  const findings = checkSources(sources, known).filter(({ rule }) => !rule.endsWith('-shadowed'));
  const keyOf = ({ item, rule, path }: Finding): string => `${itemKey(item)} ${rule} ${path}`;
  const listed = new Set(findings.map(keyOf));
  // Only the target's log knows its sealed secrets.
  const empty = new CatalogState(types, new Code());
  const sealed = items.flatMap(({ ref, definition }) => secretMissing(empty, ref, definition, () => false));
  const message = 'An apply is refused unless its target has a secret for this datasource.';
  let more = present(sealed.map((finding) => ({ ...finding, severity: 'warning', message })));
  try {
    const command = { kind: 'apply', bundle: { items, packages } } as const;
    finish(
      decide(new CatalogState(types, new Code(known)), command, {
        caller: { name: 'check', roles: ['admin'] },
        dryRun: true,
      }),
    );
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const whole = present([
      { rule: 'file-invalid', item: { type: '', name: '' }, path: '', message: error.message, hint: '' },
    ]);
    more = [...more, ...(error.issues.length > 0 ? error.issues : whole)];
  }
  return [
    ...findings,
    ...more.filter((finding) => !listed.has(keyOf(finding))).map((finding) => locate(sources, finding)),
  ];
}

/** The catalog that has nothing but these files. */
export function catalogOf(sources: Sources, known: readonly CodeItem[] = []): Catalog {
  // A stored extension means something else than one in code.
  const isShared = ({ ref }: { ref: Finding['item'] }): boolean =>
    ref.organizationId === undefined && (ref.type !== EXTENSION || sources.origin === 'code');
  const catalog = new CatalogState(
    sources.types,
    new Code([...known, ...sources.items.filter(isShared)], sources.packages),
  );
  for (const { ref, definition } of sources.items.filter((item) => !isShared(item))) {
    catalog.put({ ref, version: 1, activeVersion: 1, active: definition });
  }
  return catalog;
}
