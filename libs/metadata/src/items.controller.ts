import { Get } from '@nestjs/common';
import { z } from 'zod';
import {
  ApiController,
  ApiErrors,
  byItemType,
  type Call,
  Input,
  Operation,
  type Path,
  Requires,
  Returns,
  ViewQuery,
} from '@metaledger/http';
import { LimitQuery } from '@metaledger/http/dto';
import { type ItemName, json, JsonText } from '@metaledger/requests';
import { ItemHistoryService } from './item-history.service';
import { ItemsService } from './items.service';
import {
  DiagnosticsQuery,
  DiffQuery,
  DraftsQuery,
  GetQuery,
  HistoryQuery,
  ListQuery,
  ReferencesQuery,
  SearchQuery,
} from './metadata.dto';
import * as Replies from './metadata.replies';
import { OverviewService } from './overview.service';

@ApiController('Items', 'meta')
export class ItemsController {
  constructor(
    private readonly items: ItemsService,
    private readonly overview: OverviewService,
    private readonly history: ItemHistoryService,
  ) {}

  @Get()
  @Operation('listTypes', 'The metadata types and their schemas')
  @Requires('read')
  @Returns(Replies.Types)
  types(@Input() { caller }: Call): JsonText {
    return this.items.types(caller);
  }

  @Get('_drafts')
  @Operation('listDrafts', 'The drafts that wait')
  @Requires('draft')
  @Returns(Replies.Drafts)
  drafts(@Input({ query: DraftsQuery }) { caller, request }: Call<DraftsQuery>): Replies.Drafts {
    return this.overview.drafts(caller, request);
  }

  @Get('_search')
  @Operation('searchItems', 'A line for each item of any type, without its body')
  @Requires('read')
  @Returns(Replies.Search)
  search(@Input({ query: SearchQuery }) { caller, request }: Call<SearchQuery>): Promise<Replies.Search> {
    return this.overview.search(caller, { ...request, text: request.q, packageId: request.package });
  }

  @Get('diagnostics')
  @Operation('listDiagnostics', 'Every standing finding')
  @Requires('read')
  @Returns(Replies.Diagnostics)
  diagnostics(
    @Input({ query: DiagnosticsQuery }) { caller, request }: Call<DiagnosticsQuery>,
  ): Promise<Replies.Diagnostics> {
    return this.overview.diagnostics(caller, { ...request, packageId: request.package });
  }

  @Get(':type')
  @Operation('listItems', 'The served items of a type, by name')
  @Requires('read')
  @Returns(() => byItemType(Replies.ItemList, (body) => ({ items: z.array(body) })))
  list(@Input({ query: ListQuery }) { caller, request }: Call<Path<'type'> & ListQuery>): Promise<JsonText> {
    const preview = request.preview === 'draft';
    return this.items.listJson(caller, { ...request, packageId: request.package, preview });
  }

  @Get(':type/:name')
  @Operation('getItem', 'One item')
  @Requires('read')
  @Returns(() => byItemType(Replies.Item, (item) => ({ item })))
  @ApiErrors('RESOURCE_NOT_FOUND', 'NO_DRAFT', 'ERASED')
  get(@Input({ query: GetQuery }) { caller, request }: Call<ItemName & GetQuery>): Promise<JsonText> {
    const state = request.state === 'draft' ? 'draft' : request.preview && 'preview';
    return this.items.getJson(caller, Object.assign(request, { state } as const));
  }

  @Get(':type/:name/published')
  @Operation('getPublished', 'The served body, bare')
  @Requires('read')
  @Returns(json)
  @ApiErrors('RESOURCE_NOT_FOUND', 'ERASED')
  published(@Input({ query: ViewQuery }) { caller, request }: Call<ItemName & ViewQuery>): Promise<JsonText> {
    return this.items.published(caller, request);
  }

  @Get(':type/:name/layers')
  @Operation('getLayers', 'The code body, the stored body, and the one that is served')
  @Requires('draft')
  @Returns(Replies.Layers)
  @ApiErrors('RESOURCE_NOT_FOUND')
  layers(@Input() { caller, request }: Call<ItemName>): Promise<Replies.Layers> {
    return this.items.layersWithBase(caller, request);
  }

  @Get(':type/:name/references')
  @Operation('getReferences', 'What depends on an item, and what it depends on')
  @Requires('read')
  @Returns(Replies.References)
  @ApiErrors('RESOURCE_NOT_FOUND', 'ERASED')
  references(
    @Input({ query: ReferencesQuery, isQueryStrict: true }) { caller, request }: Call<ItemName & ReferencesQuery>,
  ): Promise<Replies.References> {
    return this.items.references(caller, request);
  }

  @Get(':type/:name/history')
  @Operation('getHistory', 'The versions of an item')
  @Requires('history')
  @Returns(Replies.History)
  versions(
    @Input({ query: HistoryQuery }) { caller, request }: Call<ItemName & HistoryQuery>,
  ): Promise<Replies.History> {
    return this.history.events(caller, { ...request, descending: request.order === 'desc' });
  }

  @Get(':type/:name/diff')
  @Operation('diffItem', 'How two versions differ')
  @Requires('history')
  @Returns(Replies.VersionDiff)
  @ApiErrors('VERSION_NOT_FOUND', 'PAYLOAD_TOO_LARGE', 'ERASED')
  diff(@Input({ query: DiffQuery }) { caller, request }: Call<ItemName & DiffQuery>): Promise<Replies.VersionDiff> {
    return this.history.diff(caller, request);
  }

  @Get(':type/:name/audit')
  @Operation('getAudit', 'What was done to an item, and what was refused')
  @Requires('audit')
  @Returns(Replies.Audit)
  audit(@Input({ query: LimitQuery }) { caller, request }: Call<ItemName & LimitQuery>): Promise<Replies.Audit> {
    return this.history.audit(caller, request);
  }
}
