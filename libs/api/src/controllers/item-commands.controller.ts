import { Replies } from '@metaledger/service';
import { ApiController, Routes } from '../http/api-controller';
import { BODY_LIMITS } from '../http/body-reader';
import { ForceBody, ForceQuery, WriteQuery } from '../http/common-dtos';
import { GATE_ERRORS } from '../http/errors';
import { type Call, Route } from '../http/route';
import { DeleteQuery, RollbackBody, SaveQuery } from './items.dto';

type ItemCall<Query, Body = Buffer> = Call<'type' | 'name', Query, Body>;

@ApiController()
export class ItemCommandsController extends Routes {
  @Route({
    method: 'PUT',
    path: 'meta/:type/:name',
    id: 'saveItem',
    summary: 'Saves an item, live or as a draft',
    needs: 'draft',
    command: 'save',
    query: SaveQuery,
    body: { schema: Replies.json, limit: BODY_LIMITS.item },
    reply: Replies.Saved,
    conditional: true,
    errors: [...GATE_ERRORS, 'VALIDATION_ERROR', 'DESTRUCTIVE_CHANGE'],
  })
  save({ caller, options, params: { type, name }, query, body }: ItemCall<SaveQuery>): Promise<Replies.Saved> {
    const { mode, package: packageId, force, move } = query;
    return this.service.commands.save(caller, {
      type,
      name,
      body,
      draft: mode === 'draft',
      packageId,
      force,
      move,
      ...options,
    });
  }

  @Route({
    method: 'POST',
    path: 'meta/:type/:name/publish',
    id: 'publishItem',
    summary: 'Makes the draft active',
    needs: 'publish',
    command: 'publish',
    query: ForceQuery,
    body: ForceBody,
    reply: Replies.Saved,
    conditional: true,
    errors: [...GATE_ERRORS, 'NO_DRAFT'],
  })
  publish({ caller, options, params, query, body }: ItemCall<ForceQuery, ForceBody>): Promise<Replies.Saved> {
    return this.service.commands.publish(caller, { ...options, ...params, force: body.force ?? query.force });
  }

  @Route({
    method: 'POST',
    path: 'meta/:type/:name/rollback',
    id: 'rollbackItem',
    summary: "Makes an old version's body active again",
    needs: 'publish',
    command: 'rollback',
    query: WriteQuery,
    body: RollbackBody,
    reply: Replies.Saved,
    conditional: true,
    errors: [...GATE_ERRORS, 'VERSION_NOT_FOUND', 'VERSION_NOT_RESTORABLE'],
  })
  rollback({ caller, options, params, body }: ItemCall<WriteQuery, RollbackBody>): Promise<Replies.Saved> {
    return this.service.commands.rollback(caller, { ...options, ...params, toVersion: body.toVersion });
  }

  @Route({
    method: 'DELETE',
    path: 'meta/:type/:name',
    id: 'deleteItem',
    summary: 'Deletes an item, or discards its draft',
    needs: 'draft',
    command: 'delete',
    query: DeleteQuery,
    reply: Replies.Removed,
    conditional: true,
    errors: GATE_ERRORS,
  })
  delete({ caller, options, params, query }: ItemCall<DeleteQuery>): Promise<Replies.Removed> {
    return this.service.commands.delete(caller, {
      ...options,
      ...params,
      draft: query.state === 'draft',
      packageId: query.package,
    });
  }
}
