import { Delete, Get, Patch, Post, Req } from '@nestjs/common';
import { z } from 'zod';
import {
  ApiController,
  ApiErrors,
  bytesBody,
  type Call,
  CreatesOnly,
  type HttpRequest,
  IfMatch,
  Input,
  jsonBody,
  Operation,
  type Path,
  RequestContext,
  Requires,
  Returns,
} from '@metaledger/http';
import { sha256 } from '@metaledger/json';
import { json, JsonText, ownExactJson } from '@metaledger/requests';
import {
  FindQuery,
  queryInBody,
  RecordQueryDto,
  recordQueryOf,
  RecordQueryOptions,
  RecordWriteQuery,
  ZoneQuery,
} from './records.dto';
import * as Replies from './records.replies';
import { byApi, FIND_ERRORS, RECORD_ERRORS, WRITE_ERRORS } from './records.routes';
import { RecordsService } from './records.service';

const NOTE = { title: 'Buy milk' };

/** A summary may change while its record does not, so the ETag has a digest of the reply after the version. */
function tagged(reply: Replies.OneRecord): JsonText {
  const text = JSON.stringify(reply);
  return new JsonText(text, `"${reply.version}+${sha256(text).slice(-16)}"`);
}

@ApiController('Records', 'data/:object')
export class RecordsController {
  constructor(private readonly records: RecordsService) {}

  @Get()
  @Operation('findRecords', 'A page of records')
  @Requires('read-records')
  @Returns(Replies.RecordList)
  @ApiErrors(...FIND_ERRORS)
  find(
    @Input({ query: FindQuery, isQueryOpen: true }) { caller, request }: Call<Path<'object'> & FindQuery>,
    @Req() http: HttpRequest,
  ): Promise<Replies.RecordList> {
    return this.records.find(
      caller,
      request.object,
      recordQueryOf(request, RequestContext.of(http).query),
      byApi(request),
    );
  }

  @Post('query')
  @Operation('queryRecords', 'A page of records, with the query in the body')
  @Requires('read-records')
  @Returns(Replies.RecordList)
  @ApiErrors(...FIND_ERRORS)
  query(
    @Input({ query: ZoneQuery, body: jsonBody(RecordQueryDto, { where: NOTE, limit: 10 }, { parse: ownExactJson }) })
    { caller, request, body }: Call<Path<'object'> & ZoneQuery, RecordQueryDto>,
  ): Promise<Replies.RecordList> {
    return this.records.find(caller, request.object, queryInBody(body), byApi(request));
  }

  @Get(':id')
  @Operation('getRecord', 'One record')
  @Requires('read-records')
  @Returns(Replies.OneRecord)
  @ApiErrors(...RECORD_ERRORS, 'RECORD_NOT_FOUND', 'INVALID_FIELD', 'UNIQUE_VIOLATION')
  async get(
    @Input({ query: RecordQueryOptions }) { caller, request }: Call<Path<'object' | 'id'> & RecordQueryOptions>,
  ): Promise<JsonText> {
    return tagged(
      await this.records.get(
        caller,
        request.object,
        request.id,
        Object.assign(byApi(request), { fields: request.select }),
      ),
    );
  }

  @Post()
  @Operation('createRecord', 'Creates a record')
  @Requires('write-records')
  @CreatesOnly()
  @Returns(Replies.OneRecord, { status: 201 })
  @ApiErrors(...WRITE_ERRORS)
  async create(
    @Input({ query: RecordWriteQuery, body: bytesBody(json, 'records', NOTE) })
    { caller, request, body }: Call<Path<'object'> & RecordWriteQuery, Buffer>,
  ): Promise<JsonText> {
    return tagged(await this.records.create(caller, request.object, body, byApi(request)));
  }

  @Post('createMany')
  @Operation('createRecords', 'Creates up to 1,000 records, all or none')
  @Requires('write-records')
  @CreatesOnly()
  @Returns(Replies.RecordBatch, { status: 201 })
  @ApiErrors(...WRITE_ERRORS)
  createMany(
    @Input({ query: RecordWriteQuery, body: bytesBody(z.array(json), 'records', [NOTE]) })
    { caller, request, body }: Call<Path<'object'> & RecordWriteQuery, Buffer>,
  ): Promise<Replies.RecordBatch> {
    return this.records.createMany(caller, request.object, body, byApi(request));
  }

  @Patch(':id')
  @Operation('updateRecord', 'Changes some fields of a record')
  @Requires('write-records')
  @Returns(Replies.OneRecord)
  @IfMatch()
  @ApiErrors(...WRITE_ERRORS, 'RECORD_NOT_FOUND', 'CONCURRENT_UPDATE')
  async update(
    @Input({ query: RecordWriteQuery, body: bytesBody(json, 'records', NOTE) })
    { caller, request, body }: Call<Path<'object' | 'id'> & RecordWriteQuery, Buffer>,
  ): Promise<JsonText> {
    return tagged(await this.records.update(caller, request.object, request.id, body, byApi(request)));
  }

  @Delete(':id')
  @Operation('deleteRecord', "Deletes a record, following each lookup's `deleteBehavior`")
  @Requires('write-records')
  @Returns(Replies.RecordDeleted)
  @IfMatch()
  @ApiErrors(
    ...RECORD_ERRORS,
    'RECORD_NOT_FOUND',
    'CONCURRENT_UPDATE',
    'DELETE_RESTRICTED',
    'UNIQUE_VIOLATION',
    'EXTERNAL_WRITE_FORBIDDEN',
  )
  delete(@Input() { caller, request }: Call<Path<'object' | 'id'>>): Promise<Replies.RecordDeleted> {
    return this.records.delete(caller, request.object, request.id, byApi(request));
  }
}
