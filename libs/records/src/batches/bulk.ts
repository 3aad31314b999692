import { DataError } from '@metaledger/databases';
import { STATUS } from '@metaledger/http';
import { Refusal } from '@metaledger/model';
import { Pacer } from '@metaledger/platform';
import { textOfValue } from '../columns/codec';
import type { RowResult } from '../records.replies';
import type { Done, Operation } from './operation';
import type { RecordOperations } from './record-operations';
import type { BulkOptions } from './requests';

const UNDONE = { code: 'ROLLED_BACK', message: 'Another row was refused, so this one was undone.' };
const UNTRIED = { code: 'NOT_ATTEMPTED', message: 'An earlier row was refused, so this one was not tried.' };

type Refused = DataError | Refusal;

const isRefused = (error: unknown): error is Refused => error instanceof DataError || error instanceof Refusal;

/** Writes records of one object, and says for each what became of it. */
export async function runBulk(
  writes: RecordOperations,
  operations: readonly Operation[],
  options: BulkOptions,
): Promise<RowResult[]> {
  const results = await (options.atomic ? together(writes, operations) : oneByOne(writes, operations, options));
  if (options.returnRecords) await writes.complete(results.filter((result) => 'outcome' in result));
  return results.map((result, index) => {
    const operation = operations[index];
    const id = 'outcome' in result ? result.record?.id : operation && 'id' in operation ? operation.id : undefined;
    const about = { index, id: id === undefined || id === null ? undefined : textOfValue(id) };
    if (!('outcome' in result)) return { ...about, success: false, errors: [errorOf(result)] };
    const { outcome, record, version, warnings } = result;
    const data = options.returnRecords && outcome !== 'deleted' ? record : undefined;
    return { ...about, success: true, version, data, ...(warnings.length > 0 && { warnings }) };
  });
}

type Result = Done | Refused | typeof UNDONE;

async function together(writes: RecordOperations, operations: readonly Operation[]): Promise<Result[]> {
  try {
    return await writes.all(operations);
  } catch (error) {
    if (!isRefused(error) || error.index === undefined) throw error;
    const { index } = error;
    return operations.map((_, at) => (at < index ? UNDONE : at === index ? error : UNTRIED));
  }
}

async function oneByOne(
  writes: RecordOperations,
  operations: readonly Operation[],
  { continueOnError }: BulkOptions,
): Promise<Result[]> {
  const results: Result[] = [];
  let hasEnded = false;
  await new Pacer().each(operations, async (operation) => {
    try {
      results.push(hasEnded ? UNTRIED : await writes.one(operation));
    } catch (error) {
      if (!isRefused(error)) throw error;
      results.push(error);
      hasEnded = !continueOnError || error.code === 'DATASOURCE_UNAVAILABLE';
    }
  });
  return results;
}

const errorOf = (error: Exclude<Result, Done>): NonNullable<RowResult['errors']>[number] => ({
  code: error.code,
  message: error.message,
  ...(isRefused(error) && { httpStatus: STATUS[error.code] }),
  ...(error instanceof DataError && error.fields?.length && { details: { fields: [...error.fields] } }),
});
