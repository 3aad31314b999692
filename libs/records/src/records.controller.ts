import { Delete, Get, Patch, Post, Req, Res } from '@nestjs/common';
import { ApiOperation, ApiTags } from '@nestjs/swagger';
import { z } from 'zod';
import { json, ownExactJson } from '@metaledger/common';
import {
  ApiErrors,
  ApiReply,
  CreatesOnly,
  MetaledgerController,
  ReplySender,
  Requires,
  Returns,
} from '@metaledger/http';
import type { HttpRequest, HttpResponse } from '@metaledger/http';
import { BodyBytes, type Call, Context, PathParam, ValidBody, ValidQuery } from '@metaledger/http/params';
import { ApiMethods } from './api-methods';
import { FindQuery, RecordQueryDto, recordQueryOf, sortOf, WholeQuery } from './records.dto';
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

@ApiTags('Records')
@MetaledgerController('data/:object')
export class RecordsController {
  constructor(
    private readonly records: RecordsService,
    private readonly methods: ApiMethods,
    private readonly sender: ReplySender,
  ) {}

  @Get()
  @ApiOperation({ operationId: 'findRecords', summary: 'A page of records' })
  @Requires('read-records')
  @Returns(Replies.RecordList)
  @ApiErrors(...FIND_ERRORS)
  find(
    @Context() call: Call,
    @PathParam('object', 'note') object: string,
    @ValidQuery() query: FindQuery,
    @WholeQuery() whole?: URLSearchParams,
  ): Promise<Replies.RecordList> {
    this.methods.demand(call, object, 'list');
    return this.records.find(call.caller, object, recordQueryOf(query, whole), call.options);
  }

  @Post('query')
  @ApiOperation({ operationId: 'queryRecords', summary: 'A page of records, with the query in the body' })
  @Requires('read-records')
  @Returns(Replies.RecordList)
  @ApiErrors(...FIND_ERRORS)
  query(
    @Context() call: Call,
    @PathParam('object', 'note') object: string,
    @ValidBody({ where: NOTE, limit: 10 }, { parse: ownExactJson }) body: RecordQueryDto,
  ): Promise<Replies.RecordList> {
    this.methods.demand(call, object, 'list');
    return this.records.find(call.caller, object, { ...body, orderBy: sortOf(body.orderBy) }, call.options);
  }

  @Get(':id')
  @ApiOperation({ operationId: 'getRecord', summary: 'One record' })
  @Requires('read-records')
  @ApiReply(Replies.OneRecord) // Not `@Returns`: this busy route sends its own reply, which spares the interceptor.
  @ApiErrors(...ERRORS, 'RECORD_NOT_FOUND', 'UNIQUE_VIOLATION')
  async get(
    @Context() call: Call,
    @PathParam('object', 'note') object: string,
    @PathParam('id') id: string,
    @Req() request: HttpRequest,
    @Res() response: HttpResponse,
  ): Promise<void> {
    this.methods.demand(call, object, 'get');
    await this.sender.send(request, response, await this.records.get(call.caller, object, id, call.options));
  }

  @Post()
  @ApiOperation({ operationId: 'createRecord', summary: 'Creates a record' })
  @Requires('write-records')
  @CreatesOnly()
  @Returns(Replies.OneRecord, { status: 201 })
  @ApiErrors(...WRITE_ERRORS)
  create(
    @Context() call: Call,
    @PathParam('object', 'note') object: string,
    @BodyBytes(json, 'records', NOTE) body: Buffer,
  ): Promise<Replies.OneRecord> {
    this.methods.demand(call, object, 'create');
    return this.records.create(call.caller, object, body, call.options);
  }

  @Post('createMany')
  @ApiOperation({ operationId: 'createRecords', summary: 'Creates up to 1,000 records, all or none' })
  @Requires('write-records')
  @CreatesOnly()
  @Returns(Replies.RecordBatch, { status: 201 })
  @ApiErrors(...WRITE_ERRORS)
  createMany(
    @Context() call: Call,
    @PathParam('object', 'note') object: string,
    @BodyBytes(z.array(json), 'records', [NOTE]) body: Buffer,
  ): Promise<Replies.RecordBatch> {
    this.methods.demand(call, object, 'create', 'bulk');
    return this.records.createMany(call.caller, object, body, call.options);
  }

  @Patch(':id')
  @ApiOperation({ operationId: 'updateRecord', summary: 'Changes some fields of a record' })
  @Requires('write-records')
  @Returns(Replies.OneRecord)
  @ApiErrors(...WRITE_ERRORS, 'RECORD_NOT_FOUND')
  update(
    @Context() call: Call,
    @PathParam('object', 'note') object: string,
    @PathParam('id') id: string,
    @BodyBytes(json, 'records', NOTE) body: Buffer,
  ): Promise<Replies.OneRecord> {
    this.methods.demand(call, object, 'update');
    return this.records.update(call.caller, object, id, body, call.options);
  }

  @Delete(':id')
  @ApiOperation({ operationId: 'deleteRecord', summary: "Deletes a record, following each lookup's `deleteBehavior`" })
  @Requires('write-records')
  @Returns(Replies.RecordDeleted)
  @ApiErrors(...ERRORS, 'RECORD_NOT_FOUND', 'DELETE_RESTRICTED', 'UNIQUE_VIOLATION', 'EXTERNAL_WRITE_FORBIDDEN')
  delete(
    @Context() call: Call,
    @PathParam('object', 'note') object: string,
    @PathParam('id') id: string,
  ): Promise<Replies.RecordDeleted> {
    this.methods.demand(call, object, 'delete');
    return this.records.delete(call.caller, object, id, call.options);
  }
}
