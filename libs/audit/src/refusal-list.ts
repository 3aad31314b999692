import { type Caller, demand, NameTrail } from '@metaledger/catalog';
import { itemsOf, type ListedRefusal, LiveCatalog, type Period, periodOf, type RefusalLog } from '@metaledger/ledger';
import { Refusal } from '@metaledger/model';
import { type Page, readableType, type Scope, scopeOf, visibleTo } from '@metaledger/requests';
import type { Refusals } from './audit.replies';

export interface RefusalsRequest extends Scope, Page, Period {
  actor?: string;
  type?: string;
  name?: string;
  packageId?: string;
  change?: string;
  /** The `id` of a refusal. Only older ones are listed. */
  before?: string;
}

const PAGE = { usual: 100, largest: 1000 };

export async function listRefusals(
  log: RefusalLog,
  { catalog, index }: LiveCatalog,
  caller: Caller,
  request: RefusalsRequest,
): Promise<Refusals> {
  demand(caller, 'audit');
  const { actor, name, packageId, change, before, offset = 0 } = request;
  if (before !== undefined && !/^\d{1,15}\.\d{1,15}$/.test(before))
    throw new Refusal('INVALID_REQUEST', '"before" must be the id of a refusal.');
  const type = request.type === undefined ? undefined : readableType(catalog.types, caller, 'audit', request.type);
  const organizationId = scopeOf(caller, request);
  const visible = visibleTo(caller, organizationId);
  const { since = -Infinity, until = Infinity } = periodOf(request);
  const trail = new NameTrail(catalog, { type, name, organizationId });
  const limit = Math.min(request.limit ?? PAGE.usual, PAGE.largest);

  // A batch that was sent in one organization may name another's items.
  const shown = (refusal: ListedRefusal): ListedRefusal => ({
    ...refusal,
    items: refusal.items?.filter(visible),
    bundle: refusal.bundle?.filter(visible),
    ...(!visible(refusal) && { name: undefined }),
    ...(!visible({ type: 'datasource' }) && { datasource: undefined, table: undefined }),
  });
  const matches = (refusal: ListedRefusal): boolean =>
    (actor ?? refusal.actor) === refusal.actor &&
    (packageId ?? refusal.packageId) === refusal.packageId &&
    (change ?? refusal.change) === refusal.change &&
    Date.parse(refusal.ts) >= since &&
    Date.parse(refusal.ts) <= until &&
    [refusal, ...itemsOf(refusal)].some((item) => trail.covers(item, index.seqAtTime(Date.parse(refusal.ts))));

  const refusals: ListedRefusal[] = [];
  const names = name === undefined ? undefined : trail.names.flatMap((one) => one ?? []);
  let skipped = 0;
  for await (const stored of log.list({ actor, names, packageId, before, since })) {
    // The environment's refusals may name any organization's items, so an organization sees only its own.
    if ((organizationId ?? stored.organizationId) !== stored.organizationId) continue;
    const refusal = shown(stored);
    if (!matches(refusal) || skipped++ < offset) continue;
    if (refusals.length === limit) return { refusals, hasMore: true };
    refusals.push(refusal);
  }
  return { refusals, hasMore: false };
}
