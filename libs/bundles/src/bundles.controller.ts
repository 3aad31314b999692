import { Get, Post } from '@nestjs/common';
import { ApiOperation, ApiTags } from '@nestjs/swagger';
import { BundleReply, type JsonText } from '@metaledger/common';
import { ApiErrors, GATE_ERRORS, MetaledgerController, Requires, Returns } from '@metaledger/http';
import { BodyBytes, type Call, Context, ValidQuery } from '@metaledger/http/params';
import { ApplyQuery, ExportQuery, PlanQuery } from './bundles.dto';
import * as Replies from './bundles.replies';
import { BundlesService } from './bundles.service';

const EXAMPLE = {
  manifest: { id: 'com.example.notes', name: 'Notes', version: '1.0.0' },
  pages: [{ name: 'notes_home', label: 'Notes' }],
};

@ApiTags('Bundles')
@MetaledgerController()
export class BundlesController {
  constructor(private readonly bundles: BundlesService) {}

  @Post('apply')
  @ApiOperation({ operationId: 'applyBundle', summary: 'Applies a bundle as one commit' })
  @Requires('publish', { command: 'apply' })
  @Returns(Replies.Applied)
  @ApiErrors(...GATE_ERRORS, 'VALIDATION_ERROR', 'DESTRUCTIVE_CHANGE', 'ERASED')
  apply(
    @Context() call: Call,
    @ValidQuery() query: ApplyQuery,
    @BodyBytes(BundleReply, 'bundle', EXAMPLE) bundle: Buffer,
  ): Promise<Replies.Applied> {
    return this.bundles.apply(call.caller, {
      ...call.options,
      ...query,
      packageId: query.package,
      excludeTypes: query.exclude,
      bundle,
    });
  }

  @Post('plan')
  @ApiOperation({ operationId: 'planBundle', summary: 'What an apply would change, key by key, and what would break' })
  @Requires('draft')
  @Returns(Replies.Plan)
  plan(
    @Context() call: Call,
    @ValidQuery() query: PlanQuery,
    @BodyBytes(BundleReply, 'bundle', EXAMPLE) bundle: Buffer,
  ): Promise<Replies.Plan> {
    return this.bundles.plan(call.caller, {
      ...call.options,
      ...query,
      packageId: query.package,
      excludeTypes: query.exclude,
      bundle,
    });
  }

  @Get('export')
  @ApiOperation({ operationId: 'exportCatalog', summary: 'The stored active items as a bundle' })
  @Requires('history')
  @Returns(BundleReply)
  export(@Context() call: Call, @ValidQuery() { include, exclude, ...view }: ExportQuery): Promise<JsonText> {
    const includeCode = include === 'code';
    return this.bundles.export(call.caller, { ...call.options, ...view, includeCode, excludeTypes: exclude });
  }
}
