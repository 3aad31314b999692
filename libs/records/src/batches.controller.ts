import { Post } from '@nestjs/common';
import type { z } from 'zod';
import {
  ApiController,
  ApiErrors,
  bytesBody,
  type Call,
  Input,
  Operation,
  type Path,
  Requires,
  Returns,
} from '@metaledger/http';
import { BatchBody, Bulk, DeleteMany, UpdateMany } from './batches/requests';
import { RecordWriteQuery, SeedQuery } from './records.dto';
import * as Replies from './records.replies';
import { byApi, WRITE_ERRORS } from './records.routes';
import { RecordsService } from './records.service';

type Writing = Call<Path<'object'> & RecordWriteQuery, Buffer>;

const input = (shape: z.ZodType, example: object): ParameterDecorator =>
  Input({ query: RecordWriteQuery, body: bytesBody(shape, 'records', example) });

const NOTE = { title: 'Buy milk' };

@ApiController('Records', '')
export class BatchesController {
  constructor(private readonly records: RecordsService) {}

  @Post('data/:object/updateMany')
  @Operation('updateRecords', 'Updates up to 1,000 records')
  @Requires('write-records')
  @Returns(Replies.BulkResult)
  @ApiErrors(...WRITE_ERRORS)
  updateMany(
    @input(UpdateMany, { records: [{ id: 'first', data: NOTE }] }) { caller, request, body }: Writing,
  ): Promise<Replies.BulkResult> {
    return this.records.updateMany(caller, request.object, body, byApi(request));
  }

  @Post('data/:object/deleteMany')
  @Operation('deleteRecords', 'Deletes up to 1,000 records')
  @Requires('write-records')
  @Returns(Replies.BulkResult)
  @ApiErrors(...WRITE_ERRORS)
  deleteMany(@input(DeleteMany, { ids: ['first'] }) { caller, request, body }: Writing): Promise<Replies.BulkResult> {
    return this.records.deleteMany(caller, request.object, body, byApi(request));
  }

  @Post('data/:object/batch')
  @Operation('writeRecords', 'Creates, updates, upserts or deletes up to 1,000 records of one object')
  @Requires('write-records')
  @Returns(Replies.BulkResult)
  @ApiErrors(...WRITE_ERRORS)
  bulk(
    @input(Bulk, { operation: 'upsert', records: [{ id: 'first', data: NOTE }] }) { caller, request, body }: Writing,
  ): Promise<Replies.BulkResult> {
    return this.records.bulk(caller, request.object, body, byApi(request));
  }

  @Post('batch')
  @Operation('writeBatch', 'Writes records of several objects in one transaction')
  @Requires('write-records')
  @Returns(Replies.BatchResult)
  @ApiErrors(...WRITE_ERRORS, 'RECORD_NOT_FOUND', 'CONCURRENT_UPDATE', 'DELETE_RESTRICTED')
  batch(
    @input(BatchBody, { operations: [{ object: 'note', action: 'create', data: NOTE }] })
    { caller, request, body }: Call<RecordWriteQuery, Buffer>,
  ): Promise<Replies.BatchResult> {
    return this.records.batch(caller, body, byApi(request));
  }

  @Post('seed')
  @Operation('loadSeeds', 'Loads the records of the served seeds. A second run adds nothing')
  @Requires('migrate-records')
  @Returns(Replies.SeedsLoaded)
  @ApiErrors(...WRITE_ERRORS, 'INVALID_METADATA')
  seed(@Input({ query: SeedQuery }) { caller, request }: Call<SeedQuery>): Promise<Replies.SeedsLoaded> {
    return this.records.seed(caller, request);
  }
}
