import { z } from 'zod';
import { asText } from '@metaledger/expressions';
import { versionsIn } from '@metaledger/http';
import { type JsonObject, numberIn, own, quote } from '@metaledger/json';
import { type Field, Refusal, valueKindOf } from '@metaledger/model';
import { isBlank } from '../columns/table';
import { atRow } from '../row-refusals';
import type { Operation } from './operation';

export const MOST_ROWS = 1000;

const id = z.union([z.string(), z.number()], { error: 'An id is a text or a number' }).transform(String);
const ifMatch = z.string().transform(versionsIn).optional().describe("The record's `version` or `updated_at`");
const rowsOf = <Row extends z.ZodType>(row: Row): z.ZodArray<Row> =>
  z.array(row).max(MOST_ROWS, `A batch has ${MOST_ROWS} records at most`);

const options = z
  .strictObject({
    atomic: z.boolean().optional().describe('All or nothing'),
    continueOnError: z.boolean().optional().describe('Goes on after a row that is refused'),
    returnRecords: z.boolean().optional(),
  })
  .nullish();

export type BulkOptions = NonNullable<z.infer<typeof options>>;

const data = z.record(z.string(), z.unknown());
const object = z.string().optional().describe('Ignored: the path names the object');

export const UpdateMany = z.strictObject({ records: rowsOf(z.strictObject({ id, data, ifMatch })), options, object });

export const DeleteMany = z.strictObject({ ids: rowsOf(id), options, object });

const bulkRow = z.strictObject({ id: id.optional(), data: data.optional(), externalId: id.optional(), ifMatch });

export const Bulk = z.strictObject({
  operation: z.enum(['create', 'update', 'upsert', 'delete']),
  records: rowsOf(bulkRow),
  options,
  object,
});

export const BatchBody = z.strictObject({
  operations: rowsOf(
    z.strictObject({
      object: z.string(),
      action: z.enum(['create', 'update', 'delete']).default('create'),
      id: id.optional(),
      data: data.optional(),
      ifMatch,
    }),
  ),
  atomic: z.literal(true).optional(),
});

export function parseRequest<Shape extends z.ZodType>(shape: Shape, body: unknown): z.infer<Shape> {
  const { data: parsed, error } = shape.safeParse(body);
  if (!error) return parsed;
  const { path = [], message } = error.issues[0] ?? {};
  const where = path.length > 0 ? ` at ${path.join('.')}` : '';
  const index = path.find((key) => typeof key === 'number');
  throw atRow(new Refusal('INVALID_REQUEST', `The body is not as this route takes it${where}: ${message}.`), index);
}

/** `externalIdField` is the field that an upsert's `externalId` is a value of. */
export function operationOf(
  object: string,
  action: Operation['action'],
  { id, data, externalId, ifMatch }: z.infer<typeof bulkRow>,
  externalIdField?: [name: string, field: Field],
): Operation {
  const lacks = (what: string): Refusal => new Refusal('INVALID_REQUEST', `To ${action} a record, give ${what}.`);
  if (externalId !== undefined && action !== 'upsert') throw lacks('no "externalId"');
  if (action === 'delete' || action === 'update') {
    if (id === undefined) throw lacks('its "id"');
    if (action === 'update' && data === undefined) throw lacks('its "data"');
    return { object, action, id, data, ifMatch };
  }
  const given = withKey(data ?? {}, 'id', id);
  if (action === 'create' && ifMatch) throw lacks('no "ifMatch"');
  if (action === 'create') return { object, action, data: given };
  const [name, field] = externalIdField ?? [];
  if (name === undefined && externalId !== undefined)
    throw lacks('its "id", or mark one field of its object with "externalId": true');
  const isNumeric = externalId !== undefined && field && valueKindOf(field) === 'number';
  const values = withKey(given, name ?? '', (isNumeric ? numberIn(externalId) : undefined) ?? externalId);
  const by = ['id', name ?? ''].find((key) => !isBlank(own(values, key)));
  if (by === undefined) return { object, action: 'create', data: values };
  return { object, action, key: { [by]: values[by] }, data: values, changes: values, ifMatch };
}

/** A row may give a key beside its data, or in it, but not two different ones. */
function withKey(data: JsonObject, name: string, key: unknown): JsonObject {
  if (key === undefined) return data;
  if (asText(own(data, name) ?? key) === asText(key)) return { ...data, [name]: own(data, name) ?? key };
  throw new Refusal(
    'INVALID_REQUEST',
    `The row is named ${quote(asText(key))}, and its "data" has another ${quote(name)}.`,
  );
}
