import { Get, Post } from '@nestjs/common';
import {
  ApiController,
  ApiErrors,
  bytesBody,
  type Call,
  GATE_ERRORS,
  Input,
  Operation,
  Requires,
  Returns,
} from '@metaledger/http';
import { BundleReply, type JsonText } from '@metaledger/requests';
import { ApplyQuery, ExportQuery, PlanQuery } from './bundles.dto';
import * as Replies from './bundles.replies';
import { BundlesService } from './bundles.service';

const EXAMPLE = {
  manifest: { id: 'com.example.notes', name: 'Notes', version: '1.0.0' },
  pages: [{ name: 'notes_home', label: 'Notes' }],
};

@ApiController('Bundles')
export class BundlesController {
  constructor(private readonly bundles: BundlesService) {}

  @Post('apply')
  @Operation('applyBundle', 'Applies a bundle as one commit')
  @Requires('publish', { command: 'apply' })
  @Returns(Replies.Applied)
  @ApiErrors(...GATE_ERRORS, 'VALIDATION_ERROR', 'DESTRUCTIVE_CHANGE', 'ERASED')
  apply(
    @Input({ query: ApplyQuery, body: bytesBody(BundleReply, 'bundle', EXAMPLE) })
    { caller, request, body: bundle }: Call<ApplyQuery, Buffer>,
  ): Promise<Replies.Applied> {
    return this.bundles.apply(caller, {
      ...request,
      packageId: request.package,
      excludeTypes: request.exclude,
      bundle,
    });
  }

  @Post('plan')
  @Operation('planBundle', 'What an apply would change, key by key, and what would break')
  @Requires('draft')
  @Returns(Replies.Plan)
  plan(
    @Input({ query: PlanQuery, body: bytesBody(BundleReply, 'bundle', EXAMPLE) })
    { caller, request, body: bundle }: Call<PlanQuery, Buffer>,
  ): Promise<Replies.Plan> {
    return this.bundles.plan(caller, { ...request, packageId: request.package, excludeTypes: request.exclude, bundle });
  }

  @Get('export')
  @Operation('exportCatalog', 'The stored active items as a bundle')
  @Requires('history')
  @Returns(BundleReply)
  export(@Input({ query: ExportQuery }) { caller, request }: Call<ExportQuery>): Promise<JsonText> {
    const includeCode = request.include === 'code';
    return this.bundles.export(caller, { ...request, includeCode, excludeTypes: request.exclude });
  }
}
