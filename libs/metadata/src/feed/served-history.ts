import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { CatalogState, changesActive, Code, containersYielding, isItemEvent, namesShapedBy } from '@metaledger/catalog';
import { addTo } from '@metaledger/json';
import { CatalogHistory, type ItemTrail, LiveCatalog } from '@metaledger/ledger';
import { EXTENSION, itemRef, type ItemRef, refOf } from '@metaledger/model';
import { inSlices } from '@metaledger/platform';
import type { ItemName } from '@metaledger/requests';
import { distinct, type ServedDifference, servedDifference } from './served-difference';

/** The commits after `from`, up to and with `to`. */
export interface Span {
  from: number;
  to: number;
}

interface Outcome {
  /** Every name that was looked at, changed or not. */
  names: ItemName[];
  difference: ServedDifference;
}

/** What is known of a span. All listeners share it. */
interface Study {
  /** The items whose active bodies or packages changed, by organization. */
  touched: Promise<Map<string | undefined, ItemRef[]>>;
  outcomes: Map<string | undefined, Promise<Outcome>>;
}

const KEPT = { max: 64, ttl: 5000, ttlAutopurge: true };

/** How what is served changed over some commits. It builds two small catalogs, of only the items that matter. */
@Injectable()
export class ServedHistory {
  private readonly studies = new LRUCache<string, Study>(KEPT);

  constructor(
    private readonly live: LiveCatalog,
    private readonly history: CatalogHistory,
  ) {}

  /** With this node's code, or with the code that the span's one commit deployed and replaced. */
  async differenceOver(
    span: Span,
    organizationId: string | undefined,
    followsCode: boolean,
  ): Promise<ServedDifference> {
    const { index, catalog } = this.live;
    const deployment = followsCode ? index.sideEffects.get(span.to)?.deployment : undefined;
    const key = [span.from, span.to, deployment ? '' : catalog.code.fingerprint, index.erasures.all.length].join();
    const study: Study = this.studies.get(key) ?? { touched: this.touchedIn(span), outcomes: new Map() };
    this.studies.set(key, study, { noUpdateTTL: true });
    try {
      const touched = await study.touched;
      const outcomeIn = (scope: string | undefined): Promise<Outcome> => {
        const refs = [...new Set([undefined, scope])].flatMap((one) => touched.get(one) ?? []);
        const outcome = study.outcomes.get(scope) ?? this.outcomeOf(span, refs, scope, deployment);
        study.outcomes.set(scope, outcome);
        return outcome;
      };
      const shared = await outcomeIn(undefined);
      const isAsShared =
        organizationId === undefined ||
        (!touched.has(organizationId) && this.trailsBehind(shared.names, organizationId).length === 0);
      return (isAsShared ? shared : await outcomeIn(organizationId)).difference;
    } catch (error) {
      this.studies.delete(key);
      throw error;
    }
  }

  private async touchedIn({ from, to }: Span): Promise<Map<string | undefined, ItemRef[]>> {
    const { index } = this.live;
    const seqs = Array.from({ length: to - from }, (_, at) => from + 1 + at);
    const written = await this.history.reader.map(seqs, ({ events }) =>
      events.filter(isItemEvent).filter(changesActive).map(refOf),
    );
    const switched = index.packagesSwitchedBetween(from, to).flatMap((id) => index.trailsEverIn(id));
    const byScope = new Map<string | undefined, ItemRef[]>();
    await inSlices([...written.flat(), ...switched.map(({ ref }) => ref)], (ref) =>
      addTo(byScope, ref.organizationId, ref),
    );
    return byScope;
  }

  private async outcomeOf(
    { from, to }: Span,
    refs: readonly ItemRef[],
    organizationId: string | undefined,
    deployment?: { code: string; replaced: string[] },
  ): Promise<Outcome> {
    if (refs.length === 0 && !deployment) return { names: [], difference: { changed: [], removed: [] } };
    const { history } = this;
    const { types, code } = this.live.catalog;
    const later = new CatalogState(types, deployment ? await history.codes.code(deployment.code, to) : code);
    const replaced = deployment && (await Promise.all(deployment.replaced.map((one) => history.codes.code(one, to))));
    const earlier = (replaced?.length === 0 ? [new Code()] : (replaced ?? [code])).map(
      (one) => new CatalogState(types, one),
    );
    const load = async (trails: ReadonlySet<ItemTrail>): Promise<void> => {
      for (const catalog of earlier) await history.rebuild(catalog, from, trails);
      await history.rebuild(later, to, trails);
    };

    // A copy of a container hides the entries of the original.
    const originals = refs.flatMap(({ type, name }) => (types.find(type)?.entries ? [itemRef(type, name)] : []));
    const touched = new Set(history.trailsOf([...refs, ...originals]));
    await load(touched);
    const shaped: ItemName[][] = [];
    const unknown: ItemRef[] = [];
    for (const catalog of [...earlier, later]) {
      await inSlices(touched, ({ ref }) => {
        const body = catalog.slot(ref)?.active;
        shaped.push(namesShapedBy(ref, body));
        if (body?.isErased && (body.type.entries || ref.type === EXTENSION)) unknown.push(ref);
      });
      if (deployment) for (const item of catalog.code.items) shaped.push(namesShapedBy(item.ref, item.definition));
    }
    const names = distinct(shaped.flat());
    const behind = [...new Set([undefined, organizationId])].flatMap((scope) => this.trailsBehind(names, scope));
    const missing = new Set(behind.filter((trail) => !touched.has(trail)));
    if (missing.size > 0) await load(missing);
    const difference = await servedDifference(names, organizationId, earlier, later);
    return { names, difference: { ...difference, isIncomplete: unknown.length > 0 } };
  }

  /** One scope's stored items that have a say in the reads of some names. */
  private trailsBehind(names: readonly ItemName[], scope: string | undefined): ItemTrail[] {
    const { catalog, index } = this.live;
    const refs = names.flatMap(({ type, name }) => {
      const ref = itemRef(type, name, scope);
      if (!catalog.types.find(type)?.entries) return [ref];
      // The container that usually yields a dotted name counts too, since it may have done so at that time.
      const yielding = [ref, itemRef(type, name)].flatMap((one) => containersYielding(catalog, one));
      const containers = [...yielding.map((one) => one.ref.name), name.replace(/\.[^.]*$/, '')];
      return [ref, ...containers.map((container) => itemRef(type, container, scope))];
    });
    const extensions = names.some(({ type }) => type === 'object') ? index.extensionTrails.get(scope) : undefined;
    return [...this.history.trailsOf(refs), ...(extensions ?? [])];
  }
}
