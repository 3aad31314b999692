import { Get, Post } from '@nestjs/common';
import {
  ApiController,
  ApiErrors,
  type Call,
  EditQuery,
  GATE_ERRORS,
  Input,
  jsonBody,
  Operation,
  type Path,
  Requires,
  Returns,
} from '@metaledger/http';
import { MessageDto } from '@metaledger/http/dto';
import { textAt } from '@metaledger/requests';
import { PackageDraftsService } from './package-drafts.service';
import {
  CommitsQuery,
  DiscardDraftsDto,
  DiscardDraftsQuery,
  PublishDraftsDto,
  PublishDraftsQuery,
  RollbackPackageDto,
} from './packages.dto';
import * as Replies from './packages.replies';
import type { PackageName } from './packages.service';
import { RevertsService } from './reverts.service';

@ApiController('Package commits', 'packages/:packageId')
export class PackageCommitsController {
  constructor(
    private readonly drafts: PackageDraftsService,
    private readonly reverts: RevertsService,
  ) {}

  @Post('publish-drafts')
  @Operation('publishDrafts', "Publishes a package's drafts as one commit; a refusal is an outcome")
  @Requires('publish', { command: 'publishDrafts' })
  @Returns(Replies.DraftsPublished, { wrapped: true })
  @ApiErrors('RESOURCE_NOT_FOUND')
  publish(
    @Input({ query: PublishDraftsQuery, body: jsonBody(PublishDraftsDto, { message: 'Publish the drafts' }) })
    { caller, request, body }: Call<PackageName & PublishDraftsQuery, PublishDraftsDto>,
  ): Promise<Replies.DraftsPublished> {
    return this.drafts.publish(caller, { ...request, ...body });
  }

  @Post('discard-drafts')
  @Operation('discardDrafts', "Discards a package's drafts")
  @Requires('draft', { command: 'discardDrafts' })
  @Returns(Replies.DraftsDiscarded, { wrapped: true })
  @ApiErrors('METADATA_CONFLICT')
  discard(
    @Input({ query: DiscardDraftsQuery, body: jsonBody(DiscardDraftsDto, { message: 'Discard the drafts' }) })
    { caller, request, body }: Call<PackageName & DiscardDraftsQuery, DiscardDraftsDto>,
  ): Promise<Replies.DraftsDiscarded> {
    return this.drafts.discard(caller, { ...request, ...body });
  }

  @Get('commits')
  @Operation('listPackageCommits', "The commits that changed a package's active items, newest first")
  @Requires('history')
  @Returns(Replies.PackageCommits, { wrapped: true })
  @ApiErrors('RESOURCE_NOT_FOUND', 'PAYLOAD_TOO_LARGE')
  commits(
    @Input({ query: CommitsQuery }) { caller, request }: Call<PackageName & CommitsQuery>,
  ): Promise<Replies.PackageCommits> {
    return this.reverts.commits(caller, request);
  }

  @Post('commits/:commitId/revert')
  @Operation('revertPackageCommit', 'Appends the inverse of a commit')
  @Requires('publish', { command: 'revert' })
  @Returns(Replies.Reverted, { wrapped: true })
  @ApiErrors(...GATE_ERRORS, 'RESOURCE_NOT_FOUND', 'COMMIT_NOT_FOUND', 'ERASED')
  revert(
    @Input({ query: EditQuery, body: jsonBody(MessageDto, { message: 'Undo the commit' }) })
    { caller, request, body }: Call<Path<'commitId'> & PackageName & EditQuery, MessageDto>,
  ): Promise<Replies.Reverted> {
    return this.reverts.revert(caller, { ...request, ...body });
  }

  @Post('rollback')
  @Operation('rollbackPackage', "Restores a package's active items to a commit")
  @Requires('change-packages', {
    command: 'rollbackPackage',
    targetIn: (body) => ({ commitId: textAt(body, 'commitId') }),
  })
  @Returns(Replies.RolledBack, { wrapped: true })
  @ApiErrors(...GATE_ERRORS, 'RESOURCE_NOT_FOUND', 'COMMIT_NOT_FOUND', 'ERASED')
  rollback(
    @Input({
      query: EditQuery,
      body: jsonBody(RollbackPackageDto, { commitId: 'An id from the list of commits' }, { required: true }),
    })
    { caller, request, body }: Call<PackageName & EditQuery, RollbackPackageDto>,
  ): Promise<Replies.RolledBack> {
    return this.reverts.rollback(caller, { ...request, ...body });
  }
}
