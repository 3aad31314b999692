import {
  accessChanges,
  type Caller,
  type Catalog,
  Code,
  type CodeItem,
  deploying,
  evolve,
  forkOf,
  type Rename,
  shownTo,
  standingFindings,
  UNSTAMPED,
} from '@metaledger/catalog';
import { BUILT_IN, HOST_CONNECTION } from '@metaledger/definitions';
import { asDeployed, type Bundle, identityOf, isError, itemKey, present, type RawFinding } from '@metaledger/model';
import { Pacer } from '@metaledger/platform';
import { differencesOf, differingPairs, listedAccess, type Pair, visibleTo } from '@metaledger/requests';
import type { Plan } from './bundles.replies';

/** What would be shadowed or broken if a bundle replaced the definition files that this node runs. */
export async function planAsCode(catalog: Catalog, bundle: Bundle, caller: Caller): Promise<Plan> {
  const visible = visibleTo(caller, undefined);
  const isBuiltIn = ({ definedIn }: CodeItem): boolean => definedIn === BUILT_IN || definedIn === HOST_CONNECTION;
  const proposed = bundle.items.map(({ ref, definition, identities, packageId = bundle.manifest?.id }) => ({
    ref,
    identities,
    definition: definition.withoutCredentials(),
    packageId,
    definedIn: 'the planned files',
  }));
  const code = new Code([...catalog.code.items.filter(isBuiltIn), ...proposed], bundle.packages);

  const [deployed, { events, renames }] = [forkOf(catalog, code), deploying(catalog, catalog.code, code)];
  for (const event of [{ event: 'CodeDeployed', hash: code.fingerprint } as const, ...events])
    evolve(deployed, { event }, UNSTAMPED);
  const keyOf = (finding: RawFinding): string => `${itemKey(finding.item)} ${identityOf(finding)}`;
  const standing = new Set((await new Pacer().run(standingFindings(catalog))).map(keyOf));
  const stops = ({ stopsDeployment, item }: RawFinding): boolean =>
    stopsDeployment === true && item.organizationId === undefined && code.item(item) !== undefined;
  const added = (await new Pacer().run(standingFindings(deployed)))
    .filter((finding) => (stops(finding) || !standing.has(keyOf(finding))) && visible(finding.item))
    .map(asDeployed);
  const listed = (items: readonly CodeItem[]): (CodeItem & { base: CodeItem['definition'] })[] =>
    items.filter(({ ref }) => visible(ref)).map((item) => ({ ...item, base: item.definition }));
  const pairs = await differingPairs(listed(catalog.code.items), listed(code.items));
  const changes = await differencesOf(withRenamesShown(pairs, renames));
  const errors = added.filter(isError).length;
  return {
    changes,
    packages: [],
    unchanged: proposed.length - changes.filter(({ action }) => action !== 'delete').length,
    findings: present(shownTo(caller, added)),
    ...(await listedAccess(
      caller,
      accessChanges(
        catalog,
        deployed,
        pairs.map(({ ref }) => ref),
      ),
    )),
    refusal:
      errors > 0
        ? {
            code: 'INVALID_METADATA',
            message: `Deploying these files as code would add ${errors} error${errors === 1 ? '' : 's'}.`,
          }
        : undefined,
  };
}

/** A part's rename names its item as that is afterwards. */
function withRenamesShown(pairs: readonly Pair[], renames: readonly Rename[]): Pair[] {
  const byKey = new Map(pairs.map((pair) => [itemKey(pair.ref), { ...pair }]));
  for (const { part, from, to, ...ref } of renames) {
    const [old, pair] = [byKey.get(itemKey(ref)), byKey.get(itemKey(part ? ref : { ...ref, name: to }))];
    if (!old || !pair) continue;
    if (part) pair.renamed = [...(pair.renamed ?? []), { part, from, to }];
    else {
      Object.assign(pair, { before: old.before, renamedFrom: from });
      old.before = undefined;
    }
  }
  return [...byKey.values()].filter(({ before, after }) => before ?? after);
}
