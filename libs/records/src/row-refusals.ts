import { DataError } from '@metaledger/databases';
import { Refusal } from '@metaledger/model';

/** Has a refusal say which row of a batch it is about. */
export function atRow(error: unknown, index: number | undefined): unknown {
  if (index === undefined) return error;
  if (error instanceof Refusal) return Object.assign(error, { index });
  if (!(error instanceof DataError) || error.code === 'DATASOURCE_UNAVAILABLE' || error.index !== undefined)
    return error;
  // An error may be kept for other requests too, so it is copied.
  const fields = error.fields?.map((flaw) => ({ ...flaw, index: flaw.index ?? index }));
  return Object.assign(new DataError(error.code, error.message, fields), {
    index: fields?.[0]?.index ?? index,
    renamedTo: error.renamedTo,
  });
}

export async function inRow<Result>(index: number | undefined, work: () => Promise<Result> | Result): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    throw atRow(error, index);
  }
}

export function inRowNow<Result>(index: number | undefined, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    throw atRow(error, index);
  }
}
