import { datasourceSchema } from '@metaledger/catalog';
import type { TestResult } from '@metaledger/datasources';
import { Replies, textAt } from '@metaledger/service';
import { z } from 'zod';
import { ApiController, Routes } from '../http/api-controller';
import { BODY_LIMITS } from '../http/body-reader';
import { PastQuery, ReadQuery, WriteQuery } from '../http/common-dtos';
import { GATE_ERRORS } from '../http/errors';
import { type Call, Route } from '../http/route';

const definition = z.looseObject({
  ...datasourceSchema.shape,
  secret: z.string().nullish().describe('Sealed outside the catalog, and never shown'),
});
const [WHOLE, PARTIAL] = [definition, definition.partial()].map((schema) => ({ schema, limit: BODY_LIMITS.item }));

const READ = { method: 'GET', needs: 'read-datasources', wrapped: true } as const;
const ADMIN = { needs: 'change-datasources', wrapped: true } as const;
const CHANGE = { ...ADMIN, query: WriteQuery, errors: [...GATE_ERRORS, 'RESOURCE_NOT_FOUND'] } as const;

@ApiController()
export class DatasourcesController extends Routes {
  @Route({
    ...READ,
    path: 'datasources',
    id: 'listDatasources',
    summary: 'Every datasource, with its status',
    query: PastQuery,
    reply: Replies.Datasources,
  })
  list({ caller, query }: Call<never, PastQuery>): Promise<Replies.Datasources> {
    return this.service.datasources.list(caller, query);
  }

  @Route({
    ...READ,
    path: 'datasources/drivers',
    id: 'listDrivers',
    summary: 'The drivers, and the schema of the config of each',
    query: ReadQuery,
    reply: Replies.Drivers,
  })
  drivers({ caller }: Call): Replies.Drivers {
    return this.service.datasources.drivers(caller);
  }

  @Route({
    ...READ,
    path: 'datasources/:name',
    id: 'getDatasource',
    summary: 'One datasource',
    query: PastQuery,
    reply: Replies.OneDatasource,
    errors: ['RESOURCE_NOT_FOUND'],
  })
  get({ caller, params, query }: Call<'name', PastQuery>): Promise<Replies.OneDatasource> {
    return this.service.datasources.get(caller, { ...params, at: query.at });
  }

  @Route({
    ...CHANGE,
    method: 'POST',
    path: 'datasources',
    id: 'createDatasource',
    summary: 'Creates a datasource',
    command: 'createDatasource',
    body: WHOLE,
    creates: true,
    targetIn: (body) => ({ name: textAt(body, 'name') }),
    reply: Replies.DatasourceSaved,
    status: 201,
  })
  create({ caller, options, body }: Call): Promise<Replies.DatasourceSaved> {
    return this.service.datasources.create(caller, { ...options, body });
  }

  @Route({
    ...CHANGE,
    method: 'PATCH',
    path: 'datasources/:name',
    id: 'patchDatasource',
    summary: 'Replaces whole top-level keys; null removes one',
    command: 'patchDatasource',
    body: PARTIAL,
    reply: Replies.DatasourceSaved,
    conditional: true,
  })
  patch({ caller, options, params, body }: Call<'name'>): Promise<Replies.DatasourceSaved> {
    return this.service.datasources.patch(caller, { ...options, ...params, body });
  }

  @Route({
    ...CHANGE,
    method: 'DELETE',
    path: 'datasources/:name',
    id: 'deleteDatasource',
    summary: 'Deletes a datasource, and none of its data',
    command: 'deleteDatasource',
    reply: Replies.DatasourceDeleted,
    conditional: true,
  })
  delete({ caller, options, params }: Call<'name'>): Promise<Replies.DatasourceDeleted> {
    return this.service.datasources.delete(caller, { ...options, ...params });
  }

  @Route({
    ...ADMIN,
    method: 'POST',
    path: 'datasources/test',
    id: 'testConnection',
    summary: 'Tries a definition that is not saved',
    body: PARTIAL,
    reply: z.object({ result: Replies.TestResult }),
    errors: ['INVALID_METADATA'],
  })
  async test({ caller, body }: Call): Promise<{ result: TestResult }> {
    return { result: await this.service.datasources.test(caller, body) };
  }

  @Route({
    ...ADMIN,
    method: 'POST',
    path: 'datasources/:name/test',
    id: 'testDatasource',
    summary: 'Tries a datasource',
    reply: Replies.TestResult,
    errors: ['RESOURCE_NOT_FOUND'],
  })
  testSaved({ caller, params }: Call<'name'>): Promise<TestResult> {
    return this.service.datasources.testSaved(caller, params.name);
  }
}
