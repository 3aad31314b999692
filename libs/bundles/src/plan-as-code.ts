import {
  Code,
  identityOf,
  isError,
  itemKey,
  present,
  shownTo,
  standingFindings,
  withoutCredentials,
} from '@metaledger/catalog';
import type { Bundle, Caller, Catalog, CodeItem, RawFinding } from '@metaledger/catalog';
import { differencesOf, differingPairs, Pacer, visibleTo } from '@metaledger/common';
import { BUILT_IN, HOST_CONNECTION } from '@metaledger/definitions';
import type { Plan } from './bundles.replies';

/** What would be shadowed or broken if a bundle replaced the definition files that this node runs. */
export async function planAsCode(catalog: Catalog, bundle: Bundle, caller: Caller): Promise<Plan> {
  const visible = visibleTo(caller, undefined);
  const isBuiltIn = ({ definedIn }: CodeItem): boolean => definedIn === BUILT_IN || definedIn === HOST_CONNECTION;
  const proposed = bundle.items.map(({ ref, definition, packageId = bundle.manifest?.id }) => ({
    ref,
    definition: withoutCredentials(definition),
    packageId,
    definedIn: 'the planned files',
  }));
  const code = new Code([...catalog.code.items.filter(isBuiltIn), ...proposed], bundle.packages);

  const keyOf = (finding: RawFinding): string => `${itemKey(finding.item)} ${identityOf(finding)}`;
  const standing = new Set((await new Pacer().run(standingFindings(catalog))).map(keyOf));
  const added = (await new Pacer().run(standingFindings(catalog.fork(code)))).filter(
    (finding) => !standing.has(keyOf(finding)) && visible(finding.item),
  );
  const listed = (items: readonly CodeItem[]): (CodeItem & { base: CodeItem['definition'] })[] =>
    items.filter(({ ref }) => visible(ref)).map((item) => ({ ...item, base: item.definition }));
  const changes = await differencesOf(await differingPairs(listed(catalog.code.items), listed(code.items)));
  const errors = added.filter(isError).length;
  return {
    changes,
    packages: [],
    unchanged: proposed.length - changes.filter(({ action }) => action !== 'delete').length,
    findings: present(shownTo(caller, added)),
    refusal:
      errors > 0
        ? {
            code: 'INVALID_METADATA',
            message: `Deploying these files as code would add ${errors} error${errors === 1 ? '' : 's'}.`,
          }
        : undefined,
  };
}
