import { Replies, textAt } from '@metaledger/service';
import { ApiController, Routes } from '../http/api-controller';
import { ForceBody, ForceQuery, MessageBody, WriteQuery } from '../http/common-dtos';
import { Text, Whole } from '../http/dto';
import { GATE_ERRORS } from '../http/errors';
import { type Call, Route } from '../http/route';
import { LimitQuery } from './items.dto';

class CommitsQuery extends LimitQuery {
  @Whole('Only the commits before this seq') before?: number;
}

class RollbackBody extends MessageBody {
  @Text('The commit to go back to', { required: true }) commitId!: string;
}

const PACKAGE = 'packages/:packageId';
const POST = {
  method: 'POST',
  query: WriteQuery,
  body: MessageBody,
  wrapped: true,
  errors: ['RESOURCE_NOT_FOUND'],
} as const;
const GOING_BACK = [...GATE_ERRORS, 'RESOURCE_NOT_FOUND', 'COMMIT_NOT_FOUND'] as const;

@ApiController()
export class PackageCommitsController extends Routes {
  @Route({
    ...POST,
    path: `${PACKAGE}/publish-drafts`,
    id: 'publishDrafts',
    summary: "Publishes a package's drafts as one commit; a refusal is an outcome",
    needs: 'publish',
    command: 'publishDrafts',
    query: ForceQuery,
    body: ForceBody,
    reply: Replies.DraftsPublished,
  })
  publish({
    caller,
    options,
    params,
    query,
    body,
  }: Call<'packageId', ForceQuery, ForceBody>): Promise<Replies.DraftsPublished> {
    return this.service.drafts.publish(caller, { ...options, ...params, force: body.force ?? query.force });
  }

  @Route({
    ...POST,
    path: `${PACKAGE}/discard-drafts`,
    id: 'discardDrafts',
    summary: "Discards a package's drafts",
    needs: 'draft',
    command: 'discardDrafts',
    reply: Replies.DraftsDiscarded,
  })
  discard({ caller, options, params }: Call<'packageId'>): Promise<Replies.DraftsDiscarded> {
    return this.service.drafts.discard(caller, { ...options, ...params });
  }

  @Route({
    method: 'GET',
    path: `${PACKAGE}/commits`,
    id: 'listPackageCommits',
    summary: "The commits that changed a package's active items, newest first",
    needs: 'history',
    query: CommitsQuery,
    reply: Replies.PackageCommits,
    wrapped: true,
    errors: ['RESOURCE_NOT_FOUND'],
  })
  commits({
    caller,
    options,
    params,
    query: { limit, before },
  }: Call<'packageId', CommitsQuery>): Promise<Replies.PackageCommits> {
    return this.service.reverts.commits(caller, { ...options, ...params, limit, before });
  }

  @Route({
    ...POST,
    path: `${PACKAGE}/commits/:commitId/revert`,
    id: 'revertPackageCommit',
    summary: 'Appends the inverse of a commit',
    needs: 'publish',
    command: 'revert',
    reply: Replies.Reverted,
    errors: GOING_BACK,
  })
  revert({ caller, options, params }: Call<'packageId' | 'commitId'>): Promise<Replies.Reverted> {
    return this.service.reverts.revert(caller, { ...options, ...params });
  }

  @Route({
    ...POST,
    path: `${PACKAGE}/rollback`,
    id: 'rollbackPackage',
    summary: "Restores a package's active items to a commit",
    needs: 'change-packages',
    command: 'rollbackPackage',
    body: RollbackBody,
    targetIn: (body) => ({ commitId: textAt(body, 'commitId') }),
    reply: Replies.RolledBack,
    errors: GOING_BACK,
  })
  rollback({
    caller,
    options,
    params,
    body,
  }: Call<'packageId', WriteQuery, RollbackBody>): Promise<Replies.RolledBack> {
    return this.service.reverts.rollback(caller, { ...options, ...params, commitId: body.commitId });
  }
}
