import { type JsonText, Replies } from '@metaledger/service';
import { ApiController, Routes } from '../http/api-controller';
import { BODY_LIMITS } from '../http/body-reader';
import { ForceQuery, PastQuery } from '../http/common-dtos';
import { Choice, Flag, Text, Texts } from '../http/dto';
import { GATE_ERRORS } from '../http/errors';
import { type Call, Route } from '../http/route';

class ApplyQuery extends ForceQuery {
  @Text('The package that takes the items which name none') package?: string;
  @Flag("Deletes the package's items that the bundle lacks") prune?: boolean;
  @Flag('Lets items leave the packages that they are in') move?: boolean;
  @Text('The `plan` of a dry run: refuses if the apply would now do anything else') expect?: string;
}

class PlanQuery extends ApplyQuery {
  @Flag("Plans a deployment of the bundle as the node's code definitions") asCode?: boolean;
}

class ExportQuery extends PastQuery {
  @Choice('Adds the code items', ['code']) include?: 'code';
  @Texts('Types to leave out') exclude?: string[];
}

const BUNDLE = { schema: Replies.Bundle, limit: BODY_LIMITS.bundle };

@ApiController()
export class BundlesController extends Routes {
  @Route({
    method: 'POST',
    path: 'apply',
    id: 'applyBundle',
    summary: 'Applies a bundle as one commit',
    needs: 'publish',
    command: 'apply',
    query: ApplyQuery,
    body: BUNDLE,
    reply: Replies.Applied,
    errors: [...GATE_ERRORS, 'VALIDATION_ERROR', 'DESTRUCTIVE_CHANGE'],
  })
  apply({
    caller,
    options,
    query: { package: packageId, ...query },
    body,
  }: Call<never, ApplyQuery>): Promise<Replies.Applied> {
    return this.service.bundles.apply(caller, { ...query, ...options, packageId, bundle: body });
  }

  @Route({
    method: 'POST',
    path: 'plan',
    id: 'planBundle',
    summary: 'What an apply would change, key by key, and what would break',
    needs: 'draft',
    query: PlanQuery,
    body: BUNDLE,
    reply: Replies.Plan,
  })
  plan({
    caller,
    options,
    query: { package: packageId, ...query },
    body,
  }: Call<never, PlanQuery>): Promise<Replies.Plan> {
    return this.service.bundles.plan(caller, { ...query, ...options, packageId, bundle: body });
  }

  @Route({
    method: 'GET',
    path: 'export',
    id: 'exportCatalog',
    summary: 'The stored active items as a bundle',
    needs: 'audit',
    query: ExportQuery,
    reply: Replies.Bundle,
  })
  export({ caller, options, query }: Call<never, ExportQuery>): Promise<JsonText> {
    return this.service.bundles.export(caller, {
      ...options,
      at: query.at,
      includeCode: query.include === 'code',
      excludeTypes: query.exclude,
    });
  }
}
