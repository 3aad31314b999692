import { Delete, Get, Patch, Post, Req } from '@nestjs/common';
import { z } from 'zod';
import {
  ApiController,
  ApiErrors,
  bytesBody,
  type Call,
  CreatesOnly,
  type HttpRequest,
  Input,
  jsonBody,
  Operation,
  type Path,
  RequestContext,
  Requires,
  Returns,
} from '@metaledger/http';
import { json, ownExactJson } from '@metaledger/requests';
import { ApiMethods } from './api-methods';
import { FindQuery, RecordQueryDto, recordQueryOf, sortOf } from './records.dto';
import * as Replies from './records.replies';
import { RecordsService } from './records.service';

const NOTE = { title: 'Buy milk' };
const ERRORS = [
  'OBJECT_NOT_FOUND',
  'OBJECT_API_DISABLED',
  'OBJECT_API_METHOD_NOT_ALLOWED',
  'DATASOURCE_REFUSED',
  'DATASOURCE_UNAVAILABLE',
] as const;
const FIND_ERRORS = [...ERRORS, 'INVALID_FIELD', 'INVALID_FILTER', 'INVALID_SORT'] as const;
const WRITE_ERRORS = [
  ...ERRORS,
  'VALIDATION_FAILED',
  'INVALID_FIELD',
  'UNIQUE_VIOLATION',
  'EXTERNAL_WRITE_FORBIDDEN',
] as const;

@ApiController('Records', 'data/:object')
export class RecordsController {
  constructor(
    private readonly records: RecordsService,
    private readonly methods: ApiMethods,
  ) {}

  @Get()
  @Operation('findRecords', 'A page of records')
  @Requires('read-records')
  @Returns(Replies.RecordList)
  @ApiErrors(...FIND_ERRORS)
  find(
    @Input({ query: FindQuery, isQueryOpen: true }) { caller, request }: Call<Path<'object'> & FindQuery>,
    @Req() http: HttpRequest,
  ): Promise<Replies.RecordList> {
    this.methods.demand(request, 'list');
    return this.records.find(caller, request.object, recordQueryOf(request, RequestContext.of(http).query), request);
  }

  @Post('query')
  @Operation('queryRecords', 'A page of records, with the query in the body')
  @Requires('read-records')
  @Returns(Replies.RecordList)
  @ApiErrors(...FIND_ERRORS)
  query(
    @Input({ body: jsonBody(RecordQueryDto, { where: NOTE, limit: 10 }, { parse: ownExactJson }) })
    { caller, request, body }: Call<Path<'object'>, RecordQueryDto>,
  ): Promise<Replies.RecordList> {
    this.methods.demand(request, 'list');
    return this.records.find(caller, request.object, { ...body, orderBy: sortOf(body.orderBy) }, request);
  }

  @Get(':id')
  @Operation('getRecord', 'One record')
  @Requires('read-records')
  @Returns(Replies.OneRecord)
  @ApiErrors(...ERRORS, 'RECORD_NOT_FOUND', 'UNIQUE_VIOLATION')
  get(@Input() { caller, request }: Call<Path<'object' | 'id'>>): Promise<Replies.OneRecord> {
    this.methods.demand(request, 'get');
    return this.records.get(caller, request.object, request.id, request);
  }

  @Post()
  @Operation('createRecord', 'Creates a record')
  @Requires('write-records')
  @CreatesOnly()
  @Returns(Replies.OneRecord, { status: 201 })
  @ApiErrors(...WRITE_ERRORS)
  create(
    @Input({ body: bytesBody(json, 'records', NOTE) }) { caller, request, body }: Call<Path<'object'>, Buffer>,
  ): Promise<Replies.OneRecord> {
    this.methods.demand(request, 'create');
    return this.records.create(caller, request.object, body, request);
  }

  @Post('createMany')
  @Operation('createRecords', 'Creates up to 1,000 records, all or none')
  @Requires('write-records')
  @CreatesOnly()
  @Returns(Replies.RecordBatch, { status: 201 })
  @ApiErrors(...WRITE_ERRORS)
  createMany(
    @Input({ body: bytesBody(z.array(json), 'records', [NOTE]) })
    { caller, request, body }: Call<Path<'object'>, Buffer>,
  ): Promise<Replies.RecordBatch> {
    this.methods.demand(request, 'create', 'bulk');
    return this.records.createMany(caller, request.object, body, request);
  }

  @Patch(':id')
  @Operation('updateRecord', 'Changes some fields of a record')
  @Requires('write-records')
  @Returns(Replies.OneRecord)
  @ApiErrors(...WRITE_ERRORS, 'RECORD_NOT_FOUND')
  update(
    @Input({ body: bytesBody(json, 'records', NOTE) }) { caller, request, body }: Call<Path<'object' | 'id'>, Buffer>,
  ): Promise<Replies.OneRecord> {
    this.methods.demand(request, 'update');
    return this.records.update(caller, request.object, request.id, body, request);
  }

  @Delete(':id')
  @Operation('deleteRecord', "Deletes a record, following each lookup's `deleteBehavior`")
  @Requires('write-records')
  @Returns(Replies.RecordDeleted)
  @ApiErrors(...ERRORS, 'RECORD_NOT_FOUND', 'DELETE_RESTRICTED', 'UNIQUE_VIOLATION', 'EXTERNAL_WRITE_FORBIDDEN')
  delete(@Input() { caller, request }: Call<Path<'object' | 'id'>>): Promise<Replies.RecordDeleted> {
    this.methods.demand(request, 'delete');
    return this.records.delete(caller, request.object, request.id, request);
  }
}
