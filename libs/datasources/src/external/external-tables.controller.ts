import { Get, Post } from '@nestjs/common';
import {
  ApiController,
  ApiErrors,
  type Call,
  CreatesOnly,
  GATE_ERRORS,
  Input,
  jsonBody,
  Operation,
  type Path,
  Requires,
  Returns,
} from '@metaledger/http';
import * as Replies from '../datasources.replies';
import { ImportQuery, TableDto, TablesQuery } from './external-tables.dto';
import { ExternalTablesService } from './external-tables.service';

const ERRORS = ['RESOURCE_NOT_FOUND', 'DATASOURCE_UNAVAILABLE'] as const;

@ApiController('External tables', 'datasources/:datasource/external')
export class ExternalTablesController {
  constructor(private readonly tables: ExternalTablesService) {}

  @Get('tables')
  @Operation('listTables', 'The tables of an external datasource')
  @Requires('read-datasources')
  @Returns(Replies.Tables, { wrapped: true })
  @ApiErrors(...ERRORS)
  list(
    @Input({ query: TablesQuery }) { caller, request }: Call<Path<'datasource'> & TablesQuery>,
  ): Promise<Replies.Tables> {
    return this.tables.list(caller, request.datasource, request.schema);
  }

  @Post('tables/:table/draft')
  @Operation('draftFromTable', 'An object definition for a table; nothing is saved')
  @Requires('change-datasources')
  @Returns(Replies.TableDraft, { wrapped: true })
  @ApiErrors(...ERRORS)
  draft(
    @Input({ body: jsonBody(TableDto, { writable: false }) })
    { caller, request, body }: Call<Path<'datasource' | 'table'>, TableDto>,
  ): Promise<Replies.TableDraft> {
    return this.tables.draft(caller, { ...request, ...body });
  }

  @Post('tables/:table/import')
  @Operation('importTable', 'Saves a new object for a table')
  @Requires('change-datasources', { command: 'importTable' })
  @CreatesOnly()
  @Returns(Replies.TableImported, { wrapped: true, status: 201 })
  @ApiErrors(...ERRORS, ...GATE_ERRORS)
  import(
    @Input({ query: ImportQuery, body: jsonBody(TableDto, { writable: false }) })
    { caller, request, body }: Call<Path<'datasource' | 'table'> & ImportQuery, TableDto>,
  ): Promise<Replies.TableImported> {
    return this.tables.import(caller, { ...request, ...body, packageId: request.package });
  }

  @Post('refresh-catalog')
  @Operation('snapshotTables', 'Every table with its columns, as they are now')
  @Requires('change-datasources')
  @Returns(Replies.RemoteCatalog, { wrapped: true })
  @ApiErrors(...ERRORS)
  snapshot(@Input() { caller, request }: Call<Path<'datasource'>>): Promise<Replies.RemoteCatalog> {
    return this.tables.snapshot(caller, request.datasource);
  }

  @Post('validate')
  @Operation('validateTables', 'How each bound object and its table have drifted apart')
  @Requires('change-datasources')
  @Returns(Replies.DriftReport, { wrapped: true })
  @ApiErrors(...ERRORS)
  validate(@Input() { caller, request }: Call<Path<'datasource'>>): Promise<Replies.DriftReport> {
    return this.tables.validate(caller, request.datasource);
  }
}
