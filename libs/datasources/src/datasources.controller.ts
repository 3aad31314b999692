import { Delete, Get, Patch, Post } from '@nestjs/common';
import { z } from 'zod';
import {
  ApiController,
  ApiErrors,
  bytesBody,
  type Call,
  Conditional,
  CreatesOnly,
  EditQuery,
  GATE_ERRORS,
  Input,
  Operation,
  type Path,
  Requires,
  Returns,
  ViewQuery,
} from '@metaledger/http';
import { datasourceSchema } from '@metaledger/model';
import { textAt } from '@metaledger/requests';
import * as Replies from './datasources.replies';
import { DatasourcesService } from './datasources.service';

const definition = z.looseObject({
  ...datasourceSchema.shape,
  secret: z.string().nullish().describe('Sealed outside the catalog, and never shown'),
});
const EXAMPLE = { name: 'reports', label: 'Reports', driver: 'sqlite', config: { filename: 'reports.db' } };

@ApiController('Datasources', 'datasources')
export class DatasourcesController {
  constructor(private readonly datasources: DatasourcesService) {}

  @Get()
  @Operation('listDatasources', 'Every datasource, with its status')
  @Requires('read-datasources')
  @Returns(Replies.Datasources, { wrapped: true })
  list(@Input({ query: ViewQuery }) { caller, request }: Call<ViewQuery>): Promise<Replies.Datasources> {
    return this.datasources.list(caller, request);
  }

  @Get('drivers')
  @Operation('listDrivers', 'The drivers, and the schema of the config of each')
  @Requires('read-datasources')
  @Returns(Replies.Drivers, { wrapped: true })
  drivers(@Input() { caller }: Call): Replies.Drivers {
    return this.datasources.drivers(caller);
  }

  @Get(':name')
  @Operation('getDatasource', 'One datasource')
  @Requires('read-datasources')
  @Returns(Replies.OneDatasource, { wrapped: true })
  @ApiErrors('RESOURCE_NOT_FOUND', 'ERASED')
  get(
    @Input({ query: ViewQuery }) { caller, request }: Call<Path<'name'> & ViewQuery>,
  ): Promise<Replies.OneDatasource> {
    return this.datasources.get(caller, request);
  }

  @Post()
  @Operation('createDatasource', 'Creates a datasource')
  @Requires('change-datasources', { command: 'createDatasource', targetIn: (body) => ({ name: textAt(body, 'name') }) })
  @CreatesOnly()
  @Returns(Replies.DatasourceSaved, { wrapped: true, status: 201 })
  @ApiErrors(...GATE_ERRORS, 'RESOURCE_NOT_FOUND')
  create(
    @Input({ query: EditQuery, body: bytesBody(definition, 'item', EXAMPLE) })
    { caller, request, body }: Call<EditQuery, Buffer>,
  ): Promise<Replies.DatasourceSaved> {
    return this.datasources.create(caller, { ...request, body });
  }

  @Patch(':name')
  @Operation('patchDatasource', 'Replaces whole top-level keys; null removes one')
  @Requires('change-datasources', { command: 'patchDatasource' })
  @Conditional()
  @Returns(Replies.DatasourceSaved, { wrapped: true })
  @ApiErrors(...GATE_ERRORS, 'RESOURCE_NOT_FOUND')
  patch(
    @Input({ query: EditQuery, body: bytesBody(definition.partial(), 'item', { label: 'Monthly reports' }) })
    { caller, request, body }: Call<Path<'name'> & EditQuery, Buffer>,
  ): Promise<Replies.DatasourceSaved> {
    return this.datasources.patch(caller, { ...request, body });
  }

  @Delete(':name')
  @Operation('deleteDatasource', 'Deletes a datasource, and none of its data')
  @Requires('change-datasources', { command: 'deleteDatasource' })
  @Conditional()
  @Returns(Replies.DatasourceDeleted, { wrapped: true })
  @ApiErrors(...GATE_ERRORS, 'RESOURCE_NOT_FOUND')
  delete(
    @Input({ query: EditQuery }) { caller, request }: Call<Path<'name'> & EditQuery>,
  ): Promise<Replies.DatasourceDeleted> {
    return this.datasources.delete(caller, request);
  }

  @Post('test')
  @Operation('testConnection', 'Tries a definition that is not saved')
  @Requires('change-datasources')
  @Returns(z.object({ result: Replies.TestResult }), { wrapped: true })
  @ApiErrors('INVALID_METADATA')
  async test(
    @Input({ body: bytesBody(definition.partial(), 'item', EXAMPLE) }) { caller, body }: Call<unknown, Buffer>,
  ): Promise<{ result: Replies.TestResult }> {
    return { result: await this.datasources.test(caller, body) };
  }

  @Post(':name/test')
  @Operation('testDatasource', 'Tries a datasource')
  @Requires('change-datasources')
  @Returns(Replies.TestResult, { wrapped: true })
  @ApiErrors('RESOURCE_NOT_FOUND')
  testSaved(@Input() { caller, request }: Call<Path<'name'>>): Promise<Replies.TestResult> {
    return this.datasources.testSaved(caller, request.name);
  }
}
