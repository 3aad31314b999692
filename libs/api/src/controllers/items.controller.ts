import { type JsonText, Replies } from '@metaledger/service';
import { ApiController, Routes } from '../http/api-controller';
import { PastQuery, ReadQuery } from '../http/common-dtos';
import { type Call, Route } from '../http/route';
import {
  DiagnosticsQuery,
  DiffQuery,
  DraftsQuery,
  GetQuery,
  HistoryQuery,
  LimitQuery,
  ListQuery,
  SearchQuery,
} from './items.dto';

type ItemCall<Query> = Call<'type' | 'name', Query>;

const ITEM = 'meta/:type/:name';

/** The fixed paths come first: Express takes the first route that matches. */
@ApiController()
export class ItemsController extends Routes {
  @Route({
    method: 'GET',
    path: 'meta',
    id: 'listTypes',
    summary: 'The metadata types and their schemas',
    needs: 'read',
    query: ReadQuery,
    reply: Replies.Types,
  })
  types({ caller }: Call): JsonText {
    return this.service.items.types(caller);
  }

  @Route({
    method: 'GET',
    path: 'meta/_drafts',
    id: 'listDrafts',
    summary: 'The drafts that wait',
    needs: 'draft',
    query: DraftsQuery,
    reply: Replies.Drafts,
  })
  drafts({ caller, options, query }: Call<never, DraftsQuery>): Replies.Drafts {
    return this.service.overview.drafts(caller, { ...options, ...query });
  }

  @Route({
    method: 'GET',
    path: 'meta/_search',
    id: 'searchItems',
    summary: 'A line for each item of any type, without its body',
    needs: 'read',
    query: SearchQuery,
    reply: Replies.Search,
  })
  search({
    caller,
    options,
    query: { q, package: packageId, ...query },
  }: Call<never, SearchQuery>): Promise<Replies.Search> {
    return this.service.overview.search(caller, { ...options, ...query, text: q, packageId });
  }

  @Route({
    method: 'GET',
    path: 'meta/diagnostics',
    id: 'listDiagnostics',
    summary: 'Every standing fault',
    needs: 'read',
    query: DiagnosticsQuery,
    reply: Replies.Diagnostics,
  })
  diagnostics({
    caller,
    options,
    query: { package: packageId, ...query },
  }: Call<never, DiagnosticsQuery>): Promise<Replies.Diagnostics> {
    return this.service.overview.diagnostics(caller, { ...options, ...query, packageId });
  }

  @Route({
    method: 'GET',
    path: 'meta/:type',
    id: 'listItems',
    summary: 'The served items of a type, by name',
    needs: 'read',
    query: ListQuery,
    reply: Replies.ItemList,
  })
  list({
    caller,
    options,
    params,
    query: { package: packageId, preview, ...query },
  }: Call<'type', ListQuery>): Promise<JsonText> {
    return this.service.items.listJson(caller, {
      ...options,
      ...query,
      type: params.type,
      packageId,
      preview: preview === 'draft',
    });
  }

  @Route({
    method: 'GET',
    path: ITEM,
    id: 'getItem',
    summary: 'One item',
    needs: 'read',
    query: GetQuery,
    reply: Replies.Item,
    errors: ['RESOURCE_NOT_FOUND', 'NO_DRAFT'],
  })
  get({ caller, options: { organizationId }, params: { type, name }, query }: ItemCall<GetQuery>): Promise<JsonText> {
    const state = query.state === 'draft' ? 'draft' : query.preview && 'preview';
    return this.service.items.getJson(caller, { type, name, organizationId, at: query.at, state });
  }

  @Route({
    method: 'GET',
    path: `${ITEM}/published`,
    id: 'getPublished',
    summary: 'The served body, bare',
    needs: 'read',
    query: PastQuery,
    reply: Replies.json,
    errors: ['RESOURCE_NOT_FOUND'],
  })
  published({ caller, options, params, query }: ItemCall<PastQuery>): Promise<JsonText> {
    return this.service.items.published(caller, { ...options, ...params, at: query.at });
  }

  @Route({
    method: 'GET',
    path: `${ITEM}/layers`,
    id: 'getLayers',
    summary: 'The code body, the stored body, and the one that is served',
    needs: 'draft',
    query: ReadQuery,
    reply: Replies.Layers,
    errors: ['RESOURCE_NOT_FOUND'],
  })
  layers({ caller, options, params }: ItemCall<ReadQuery>): Replies.Layers {
    return this.service.items.layers(caller, { ...options, ...params });
  }

  @Route({
    method: 'GET',
    path: `${ITEM}/references`,
    id: 'getReferences',
    summary: 'What depends on an item, and what it depends on',
    needs: 'read',
    query: PastQuery,
    reply: Replies.References,
  })
  references({ caller, options, params, query }: ItemCall<PastQuery>): Promise<Replies.References> {
    return this.service.items.references(caller, { ...options, ...params, at: query.at });
  }

  @Route({
    method: 'GET',
    path: `${ITEM}/history`,
    id: 'getHistory',
    summary: 'The versions of an item',
    needs: 'history',
    query: HistoryQuery,
    reply: Replies.History,
  })
  history({ caller, options, params, query: { order, ...query } }: ItemCall<HistoryQuery>): Promise<Replies.History> {
    return this.service.history.events(caller, { ...options, ...params, ...query, descending: order === 'desc' });
  }

  @Route({
    method: 'GET',
    path: `${ITEM}/diff`,
    id: 'diffItem',
    summary: 'How two versions differ',
    needs: 'history',
    query: DiffQuery,
    reply: Replies.VersionDiff,
    errors: ['VERSION_NOT_FOUND'],
  })
  diff({ caller, options, params, query: { from, to } }: ItemCall<DiffQuery>): Promise<Replies.VersionDiff> {
    return this.service.history.diff(caller, { ...options, ...params, from, to });
  }

  @Route({
    method: 'GET',
    path: `${ITEM}/audit`,
    id: 'getAudit',
    summary: 'What was done to an item, and what was refused',
    needs: 'audit',
    query: LimitQuery,
    reply: Replies.Audit,
  })
  audit({ caller, options, params, query }: ItemCall<LimitQuery>): Promise<Replies.Audit> {
    return this.service.history.audit(caller, { ...options, ...params, limit: query.limit });
  }
}
