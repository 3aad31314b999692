import { Delete, Get, Patch, Post } from '@nestjs/common';
import { ApiOperation, ApiTags } from '@nestjs/swagger';
import { z } from 'zod';
import { textAt } from '@metaledger/common';
import {
  ApiErrors,
  Conditional,
  CreatesOnly,
  EditQuery,
  GATE_ERRORS,
  MetaledgerController,
  Requires,
  Returns,
  ViewQuery,
} from '@metaledger/http';
import { BodyBytes, type Call, Context, PathParam, ValidQuery } from '@metaledger/http/params';
import { datasourceSchema } from '@metaledger/model';
import * as Replies from './datasources.replies';
import { DatasourcesService } from './datasources.service';

const definition = z.looseObject({
  ...datasourceSchema.shape,
  secret: z.string().nullish().describe('Sealed outside the catalog, and never shown'),
});
const EXAMPLE = { name: 'reports', label: 'Reports', driver: 'sqlite', config: { filename: 'reports.db' } };

@ApiTags('Datasources')
@MetaledgerController('datasources')
export class DatasourcesController {
  constructor(private readonly datasources: DatasourcesService) {}

  @Get()
  @ApiOperation({ operationId: 'listDatasources', summary: 'Every datasource, with its status' })
  @Requires('read-datasources')
  @Returns(Replies.Datasources, { wrapped: true })
  list(@Context() call: Call, @ValidQuery() query: ViewQuery): Promise<Replies.Datasources> {
    return this.datasources.list(call.caller, { ...call.options, ...query });
  }

  @Get('drivers')
  @ApiOperation({ operationId: 'listDrivers', summary: 'The drivers, and the schema of the config of each' })
  @Requires('read-datasources')
  @Returns(Replies.Drivers, { wrapped: true })
  drivers(@Context() call: Call): Replies.Drivers {
    return this.datasources.drivers(call.caller);
  }

  @Get(':name')
  @ApiOperation({ operationId: 'getDatasource', summary: 'One datasource' })
  @Requires('read-datasources')
  @Returns(Replies.OneDatasource, { wrapped: true })
  @ApiErrors('RESOURCE_NOT_FOUND', 'ERASED')
  get(
    @Context() call: Call,
    @PathParam('name', 'reports') name: string,
    @ValidQuery() query: ViewQuery,
  ): Promise<Replies.OneDatasource> {
    return this.datasources.get(call.caller, { ...call.options, ...query, name });
  }

  @Post()
  @ApiOperation({ operationId: 'createDatasource', summary: 'Creates a datasource' })
  @Requires('change-datasources', { command: 'createDatasource', targetIn: (body) => ({ name: textAt(body, 'name') }) })
  @CreatesOnly()
  @Returns(Replies.DatasourceSaved, { wrapped: true, status: 201 })
  @ApiErrors(...GATE_ERRORS, 'RESOURCE_NOT_FOUND')
  create(
    @Context() call: Call,
    @ValidQuery() query: EditQuery,
    @BodyBytes(definition, 'item', EXAMPLE) body: Buffer,
  ): Promise<Replies.DatasourceSaved> {
    return this.datasources.create(call.caller, { ...call.options, ...query, body });
  }

  @Patch(':name')
  @ApiOperation({ operationId: 'patchDatasource', summary: 'Replaces whole top-level keys; null removes one' })
  @Requires('change-datasources', { command: 'patchDatasource' })
  @Conditional()
  @Returns(Replies.DatasourceSaved, { wrapped: true })
  @ApiErrors(...GATE_ERRORS, 'RESOURCE_NOT_FOUND')
  patch(
    @Context() call: Call,
    @PathParam('name', 'reports') name: string,
    @ValidQuery() query: EditQuery,
    @BodyBytes(definition.partial(), 'item', { label: 'Monthly reports' }) body: Buffer,
  ): Promise<Replies.DatasourceSaved> {
    return this.datasources.patch(call.caller, { ...call.options, ...query, name, body });
  }

  @Delete(':name')
  @ApiOperation({ operationId: 'deleteDatasource', summary: 'Deletes a datasource, and none of its data' })
  @Requires('change-datasources', { command: 'deleteDatasource' })
  @Conditional()
  @Returns(Replies.DatasourceDeleted, { wrapped: true })
  @ApiErrors(...GATE_ERRORS, 'RESOURCE_NOT_FOUND')
  delete(
    @Context() call: Call,
    @PathParam('name', 'reports') name: string,
    @ValidQuery() query: EditQuery,
  ): Promise<Replies.DatasourceDeleted> {
    return this.datasources.delete(call.caller, { ...call.options, ...query, name });
  }

  @Post('test')
  @ApiOperation({ operationId: 'testConnection', summary: 'Tries a definition that is not saved' })
  @Requires('change-datasources')
  @Returns(z.object({ result: Replies.TestResult }), { wrapped: true })
  @ApiErrors('INVALID_METADATA')
  async test(
    @Context() call: Call,
    @BodyBytes(definition.partial(), 'item', EXAMPLE) body: Buffer,
  ): Promise<{ result: Replies.TestResult }> {
    return { result: await this.datasources.test(call.caller, body) };
  }

  @Post(':name/test')
  @ApiOperation({ operationId: 'testDatasource', summary: 'Tries a datasource' })
  @Requires('change-datasources')
  @Returns(Replies.TestResult, { wrapped: true })
  @ApiErrors('RESOURCE_NOT_FOUND')
  testSaved(@Context() call: Call, @PathParam('name', 'reports') name: string): Promise<Replies.TestResult> {
    return this.datasources.testSaved(call.caller, name);
  }
}
