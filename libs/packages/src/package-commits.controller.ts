import { Get, Post } from '@nestjs/common';
import { ApiOperation, ApiTags } from '@nestjs/swagger';
import { textAt } from '@metaledger/common';
import { ApiErrors, EditQuery, GATE_ERRORS, MetaledgerController, Requires, Returns } from '@metaledger/http';
import { MessageDto } from '@metaledger/http/dto';
import { type Call, Context, PathParam, ValidBody, ValidQuery } from '@metaledger/http/params';
import { PackageDraftsService } from './package-drafts.service';
import {
  CommitsQuery,
  DiscardDraftsDto,
  DiscardDraftsQuery,
  PackageId,
  PublishDraftsDto,
  PublishDraftsQuery,
  RollbackPackageDto,
} from './packages.dto';
import * as Replies from './packages.replies';
import { RevertsService } from './reverts.service';

@ApiTags('Package commits')
@MetaledgerController('packages/:packageId')
export class PackageCommitsController {
  constructor(
    private readonly drafts: PackageDraftsService,
    private readonly reverts: RevertsService,
  ) {}

  @Post('publish-drafts')
  @ApiOperation({
    operationId: 'publishDrafts',
    summary: "Publishes a package's drafts as one commit; a refusal is an outcome",
  })
  @Requires('publish', { command: 'publishDrafts' })
  @Returns(Replies.DraftsPublished, { wrapped: true })
  @ApiErrors('RESOURCE_NOT_FOUND')
  publish(
    @Context() call: Call,
    @PackageId() packageId: string,
    @ValidQuery() query: PublishDraftsQuery,
    @ValidBody({ message: 'Publish the drafts' }) body: PublishDraftsDto,
  ): Promise<Replies.DraftsPublished> {
    return this.drafts.publish(call.caller, { ...call.options, ...query, ...body, packageId });
  }

  @Post('discard-drafts')
  @ApiOperation({ operationId: 'discardDrafts', summary: "Discards a package's drafts" })
  @Requires('draft', { command: 'discardDrafts' })
  @Returns(Replies.DraftsDiscarded, { wrapped: true })
  @ApiErrors('METADATA_CONFLICT')
  discard(
    @Context() call: Call,
    @PackageId() packageId: string,
    @ValidQuery() query: DiscardDraftsQuery,
    @ValidBody({ message: 'Discard the drafts' }) body: DiscardDraftsDto,
  ): Promise<Replies.DraftsDiscarded> {
    return this.drafts.discard(call.caller, { ...call.options, ...query, ...body, packageId });
  }

  @Get('commits')
  @ApiOperation({
    operationId: 'listPackageCommits',
    summary: "The commits that changed a package's active items, newest first",
  })
  @Requires('history')
  @Returns(Replies.PackageCommits, { wrapped: true })
  @ApiErrors('RESOURCE_NOT_FOUND', 'PAYLOAD_TOO_LARGE')
  commits(
    @Context() call: Call,
    @PackageId() packageId: string,
    @ValidQuery() query: CommitsQuery,
  ): Promise<Replies.PackageCommits> {
    return this.reverts.commits(call.caller, { ...call.options, ...query, packageId });
  }

  @Post('commits/:commitId/revert')
  @ApiOperation({ operationId: 'revertPackageCommit', summary: 'Appends the inverse of a commit' })
  @Requires('publish', { command: 'revert' })
  @Returns(Replies.Reverted, { wrapped: true })
  @ApiErrors(...GATE_ERRORS, 'RESOURCE_NOT_FOUND', 'COMMIT_NOT_FOUND', 'ERASED')
  revert(
    @Context() call: Call,
    @PackageId() packageId: string,
    @PathParam('commitId') commitId: string,
    @ValidQuery() query: EditQuery,
    @ValidBody({ message: 'Undo the commit' }) body: MessageDto,
  ): Promise<Replies.Reverted> {
    return this.reverts.revert(call.caller, { ...call.options, ...query, ...body, packageId, commitId });
  }

  @Post('rollback')
  @ApiOperation({ operationId: 'rollbackPackage', summary: "Restores a package's active items to a commit" })
  @Requires('change-packages', {
    command: 'rollbackPackage',
    targetIn: (body) => ({ commitId: textAt(body, 'commitId') }),
  })
  @Returns(Replies.RolledBack, { wrapped: true })
  @ApiErrors(...GATE_ERRORS, 'RESOURCE_NOT_FOUND', 'COMMIT_NOT_FOUND', 'ERASED')
  rollback(
    @Context() call: Call,
    @PackageId() packageId: string,
    @ValidQuery() query: EditQuery,
    @ValidBody({ commitId: 'An id from the list of commits' }, { required: true }) body: RollbackPackageDto,
  ): Promise<Replies.RolledBack> {
    return this.reverts.rollback(call.caller, { ...call.options, ...query, ...body, packageId });
  }
}
