import { Get, Req, Res } from '@nestjs/common';
import { ApiOperation, ApiTags } from '@nestjs/swagger';
import { z } from 'zod';
import { type ItemName, json, JsonText } from '@metaledger/common';
import {
  ApiErrors,
  ApiReply,
  byItemType,
  type HttpRequest,
  type HttpResponse,
  MetaledgerController,
  ReplySender,
  Requires,
  Returns,
  ViewQuery,
} from '@metaledger/http';
import { LimitQuery } from '@metaledger/http/dto';
import { type Call, Context, ItemParam, PathParam, ValidQuery } from '@metaledger/http/params';
import { ItemHistoryService } from './item-history.service';
import { ItemsService } from './items.service';
import {
  DiagnosticsQuery,
  DiffQuery,
  DraftsQuery,
  GetQuery,
  HistoryQuery,
  ListQuery,
  SearchQuery,
} from './metadata.dto';
import * as Replies from './metadata.replies';
import { OverviewService } from './overview.service';

/** Fixed paths come before those with parameters, since Express takes the first route that matches. */
@ApiTags('Items')
@MetaledgerController('meta')
export class ItemsController {
  constructor(
    private readonly items: ItemsService,
    private readonly overview: OverviewService,
    private readonly history: ItemHistoryService,
    private readonly sender: ReplySender,
  ) {}

  @Get()
  @ApiOperation({ operationId: 'listTypes', summary: 'The metadata types and their schemas' })
  @Requires('read')
  @Returns(Replies.Types)
  types(@Context() call: Call): JsonText {
    return this.items.types(call.caller);
  }

  @Get('_drafts')
  @ApiOperation({ operationId: 'listDrafts', summary: 'The drafts that wait' })
  @Requires('draft')
  @Returns(Replies.Drafts)
  drafts(@Context() call: Call, @ValidQuery() query: DraftsQuery): Replies.Drafts {
    return this.overview.drafts(call.caller, { ...call.options, ...query });
  }

  @Get('_search')
  @ApiOperation({ operationId: 'searchItems', summary: 'A line for each item of any type, without its body' })
  @Requires('read')
  @Returns(Replies.Search)
  search(@Context() call: Call, @ValidQuery() query: SearchQuery): Promise<Replies.Search> {
    return this.overview.search(call.caller, { ...call.options, ...query, text: query.q, packageId: query.package });
  }

  @Get('diagnostics')
  @ApiOperation({ operationId: 'listDiagnostics', summary: 'Every standing finding' })
  @Requires('read')
  @Returns(Replies.Diagnostics)
  diagnostics(@Context() call: Call, @ValidQuery() query: DiagnosticsQuery): Promise<Replies.Diagnostics> {
    return this.overview.diagnostics(call.caller, { ...call.options, ...query, packageId: query.package });
  }

  @Get(':type')
  @ApiOperation({ operationId: 'listItems', summary: 'The served items of a type, by name' })
  @Requires('read')
  @Returns(byItemType(Replies.ItemList, (body) => ({ items: z.array(body) })))
  list(
    @Context() call: Call,
    @PathParam('type', 'object') type: string,
    @ValidQuery() query: ListQuery,
  ): Promise<JsonText> {
    const preview = query.preview === 'draft';
    return this.items.listJson(call.caller, { ...call.options, ...query, type, packageId: query.package, preview });
  }

  @Get(':type/:name')
  @ApiOperation({ operationId: 'getItem', summary: 'One item' })
  @Requires('read')
  // Not `@Returns`: this busy route sends its own reply, which spares the interceptor.
  @ApiReply(byItemType(Replies.Item, (item) => ({ item })))
  @ApiErrors('RESOURCE_NOT_FOUND', 'NO_DRAFT', 'ERASED')
  async get(
    @Context() { caller, options }: Call,
    @ItemParam() { type, name }: ItemName,
    @ValidQuery() query: GetQuery,
    @Req() request: HttpRequest,
    @Res() response: HttpResponse,
  ): Promise<void> {
    const state = query.state === 'draft' ? 'draft' : query.preview && 'preview';
    const { organizationId } = options;
    const item = await this.items.getJson(caller, {
      type,
      name,
      organizationId,
      at: query.at,
      change: query.change,
      state,
    });
    await this.sender.send(request, response, item);
  }

  @Get(':type/:name/published')
  @ApiOperation({ operationId: 'getPublished', summary: 'The served body, bare' })
  @Requires('read')
  @Returns(json)
  @ApiErrors('RESOURCE_NOT_FOUND', 'ERASED')
  published(@Context() call: Call, @ItemParam() item: ItemName, @ValidQuery() query: ViewQuery): Promise<JsonText> {
    return this.items.published(call.caller, { ...call.options, ...item, ...query });
  }

  @Get(':type/:name/layers')
  @ApiOperation({ operationId: 'getLayers', summary: 'The code body, the stored body, and the one that is served' })
  @Requires('draft')
  @Returns(Replies.Layers)
  @ApiErrors('RESOURCE_NOT_FOUND')
  layers(@Context() call: Call, @ItemParam() item: ItemName): Promise<Replies.Layers> {
    return this.items.layersWithBase(call.caller, { ...call.options, ...item });
  }

  @Get(':type/:name/references')
  @ApiOperation({ operationId: 'getReferences', summary: 'What depends on an item, and what it depends on' })
  @Requires('read')
  @Returns(Replies.References)
  @ApiErrors('ERASED')
  references(
    @Context() call: Call,
    @ItemParam() item: ItemName,
    @ValidQuery() query: ViewQuery,
  ): Promise<Replies.References> {
    return this.items.references(call.caller, { ...call.options, ...item, ...query });
  }

  @Get(':type/:name/history')
  @ApiOperation({ operationId: 'getHistory', summary: 'The versions of an item' })
  @Requires('history')
  @Returns(Replies.History)
  versions(
    @Context() call: Call,
    @ItemParam() item: ItemName,
    @ValidQuery() query: HistoryQuery,
  ): Promise<Replies.History> {
    return this.history.events(call.caller, { ...call.options, ...item, ...query, descending: query.order === 'desc' });
  }

  @Get(':type/:name/diff')
  @ApiOperation({ operationId: 'diffItem', summary: 'How two versions differ' })
  @Requires('history')
  @Returns(Replies.VersionDiff)
  @ApiErrors('VERSION_NOT_FOUND', 'PAYLOAD_TOO_LARGE', 'ERASED')
  diff(
    @Context() call: Call,
    @ItemParam() item: ItemName,
    @ValidQuery() query: DiffQuery,
  ): Promise<Replies.VersionDiff> {
    return this.history.diff(call.caller, { ...call.options, ...item, ...query });
  }

  @Get(':type/:name/audit')
  @ApiOperation({ operationId: 'getAudit', summary: 'What was done to an item, and what was refused' })
  @Requires('audit')
  @Returns(Replies.Audit)
  audit(@Context() call: Call, @ItemParam() item: ItemName, @ValidQuery() query: LimitQuery): Promise<Replies.Audit> {
    return this.history.audit(call.caller, { ...call.options, ...item, ...query });
  }
}
