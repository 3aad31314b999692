import { Get, Post } from '@nestjs/common';
import { ApiOperation, ApiTags } from '@nestjs/swagger';
import { ApiErrors, CreatesOnly, GATE_ERRORS, MetaledgerController, Requires, Returns } from '@metaledger/http';
import { type Call, Context, PathParam, ValidBody, ValidQuery } from '@metaledger/http/params';
import * as Replies from '../datasources.replies';
import { ImportQuery, TableDto, TablesQuery } from './external-tables.dto';
import { ExternalTablesService } from './external-tables.service';

const ERRORS = ['RESOURCE_NOT_FOUND', 'DATASOURCE_UNAVAILABLE'] as const;

@ApiTags('External tables')
@MetaledgerController('datasources/:datasource/external')
export class ExternalTablesController {
  constructor(private readonly tables: ExternalTablesService) {}

  @Get('tables')
  @ApiOperation({ operationId: 'listTables', summary: 'The tables of an external datasource' })
  @Requires('read-datasources')
  @Returns(Replies.Tables, { wrapped: true })
  @ApiErrors(...ERRORS)
  list(
    @Context() call: Call,
    @PathParam('datasource') datasource: string,
    @ValidQuery() query: TablesQuery,
  ): Promise<Replies.Tables> {
    return this.tables.list(call.caller, datasource, query.schema);
  }

  @Post('tables/:table/draft')
  @ApiOperation({ operationId: 'draftFromTable', summary: 'An object definition for a table; nothing is saved' })
  @Requires('change-datasources')
  @Returns(Replies.TableDraft, { wrapped: true })
  @ApiErrors(...ERRORS)
  draft(
    @Context() call: Call,
    @PathParam('datasource') datasource: string,
    @PathParam('table') table: string,
    @ValidBody({ writable: false }) body: TableDto,
  ): Promise<Replies.TableDraft> {
    return this.tables.draft(call.caller, { ...body, datasource, table });
  }

  @Post('tables/:table/import')
  @ApiOperation({ operationId: 'importTable', summary: 'Saves a new object for a table' })
  @Requires('change-datasources', { command: 'importTable' })
  @CreatesOnly()
  @Returns(Replies.TableImported, { wrapped: true, status: 201 })
  @ApiErrors(...ERRORS, ...GATE_ERRORS)
  import(
    @Context() call: Call,
    @PathParam('datasource') datasource: string,
    @PathParam('table') table: string,
    @ValidQuery() query: ImportQuery,
    @ValidBody({ writable: false }) body: TableDto,
  ): Promise<Replies.TableImported> {
    const request = { ...call.options, ...query, ...body, datasource, table, packageId: query.package };
    return this.tables.import(call.caller, request);
  }

  @Post('refresh-catalog')
  @ApiOperation({ operationId: 'snapshotTables', summary: 'Every table with its columns, as they are now' })
  @Requires('change-datasources')
  @Returns(Replies.RemoteCatalog, { wrapped: true })
  @ApiErrors(...ERRORS)
  snapshot(@Context() call: Call, @PathParam('datasource') datasource: string): Promise<Replies.RemoteCatalog> {
    return this.tables.snapshot(call.caller, datasource);
  }

  @Post('validate')
  @ApiOperation({ operationId: 'validateTables', summary: 'How each bound object and its table have drifted apart' })
  @Requires('change-datasources')
  @Returns(Replies.DriftReport, { wrapped: true })
  @ApiErrors(...ERRORS)
  validate(@Context() call: Call, @PathParam('datasource') datasource: string): Promise<Replies.DriftReport> {
    return this.tables.validate(call.caller, datasource);
  }
}
