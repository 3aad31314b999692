import { Replies } from '@metaledger/service';
import { z } from 'zod';
import { ApiController, Routes } from '../http/api-controller';
import { BODY_LIMITS } from '../http/body-reader';
import { ReadQuery } from '../http/common-dtos';
import { Exchange } from '../http/exchange';
import { type Call, Route } from '../http/route';
import { FindQuery, QueryBody, recordQueryOf, sortOf } from './records.dto';

const ANY = ['OBJECT_NOT_FOUND', 'DATASOURCE_UNAVAILABLE'] as const;
const FIND = {
  needs: 'read-records',
  reply: Replies.RecordList,
  errors: [...ANY, 'INVALID_FIELD', 'INVALID_FILTER', 'INVALID_SORT'],
} as const;
const WRITE = {
  needs: 'write-records',
  body: { schema: Replies.json, limit: BODY_LIMITS.records },
  errors: [...ANY, 'VALIDATION_FAILED', 'INVALID_FIELD', 'UNIQUE_VIOLATION', 'EXTERNAL_WRITE_FORBIDDEN'],
} as const;

@ApiController()
export class RecordsController extends Routes {
  @Route({
    ...FIND,
    method: 'GET',
    path: 'data/:object',
    id: 'findRecords',
    summary: 'A page of records',
    query: FindQuery,
  })
  find({ caller, params, query, request }: Call<'object', FindQuery>): Promise<Replies.RecordList> {
    return this.service.records.find(caller, params.object, recordQueryOf(query, Exchange.of(request).query));
  }

  @Route({
    ...FIND,
    method: 'POST',
    path: 'data/:object/query',
    id: 'queryRecords',
    summary: 'A page of records, with the query in the body',
    query: ReadQuery,
    body: QueryBody,
  })
  query({
    caller,
    params,
    body: { where, fields, orderBy, limit, offset },
  }: Call<'object', ReadQuery, QueryBody>): Promise<Replies.RecordList> {
    return this.service.records.find(caller, params.object, { where, fields, orderBy: sortOf(orderBy), limit, offset });
  }

  @Route({
    method: 'GET',
    path: 'data/:object/:id',
    id: 'getRecord',
    summary: 'One record',
    needs: 'read-records',
    query: ReadQuery,
    reply: Replies.OneRecord,
    errors: [...ANY, 'RECORD_NOT_FOUND'],
  })
  get({ caller, params }: Call<'object' | 'id'>): Promise<Replies.OneRecord> {
    return this.service.records.get(caller, params.object, params.id);
  }

  @Route({
    ...WRITE,
    method: 'POST',
    path: 'data/:object',
    id: 'createRecord',
    summary: 'Creates a record',
    query: ReadQuery,
    reply: Replies.OneRecord,
    status: 201,
    creates: true,
  })
  create({ caller, params, body }: Call<'object'>): Promise<Replies.OneRecord> {
    return this.service.records.create(caller, params.object, body);
  }

  @Route({
    ...WRITE,
    method: 'POST',
    path: 'data/:object/createMany',
    id: 'createRecords',
    summary: 'Creates up to 1,000 records, all or none',
    query: ReadQuery,
    body: { ...WRITE.body, schema: z.array(Replies.json) },
    reply: Replies.RecordBatch,
    status: 201,
    creates: true,
  })
  createMany({ caller, params, body }: Call<'object'>): Promise<Replies.RecordBatch> {
    return this.service.records.createMany(caller, params.object, body);
  }

  @Route({
    ...WRITE,
    method: 'PATCH',
    path: 'data/:object/:id',
    id: 'updateRecord',
    summary: 'Changes some fields of a record',
    query: ReadQuery,
    reply: Replies.OneRecord,
    errors: [...WRITE.errors, 'RECORD_NOT_FOUND'],
  })
  update({ caller, params, body }: Call<'object' | 'id'>): Promise<Replies.OneRecord> {
    return this.service.records.update(caller, params.object, params.id, body);
  }

  @Route({
    method: 'DELETE',
    path: 'data/:object/:id',
    id: 'deleteRecord',
    summary: "Deletes a record, following each lookup's `deleteBehavior`",
    needs: 'write-records',
    query: ReadQuery,
    reply: Replies.RecordDeleted,
    errors: [...ANY, 'RECORD_NOT_FOUND', 'DELETE_RESTRICTED', 'EXTERNAL_WRITE_FORBIDDEN'],
  })
  delete({ caller, params }: Call<'object' | 'id'>): Promise<Replies.RecordDeleted> {
    return this.service.records.delete(caller, params.object, params.id);
  }
}
