import { createHash } from 'node:crypto';
import { inSlices, ReadQueue } from '@metaledger/platform';
import { JsonText } from './json-text';

const queue = new ReadQueue(2);

/** Prints a reply that may be as large as the catalog: outside the heap, in slices, and only a few at once. */
export function printLarge<Value>(kind: string, parts: () => Iterable<string>): Promise<JsonText<Value>> {
  return queue.run(async () => {
    const [buffers, digest] = [[] as Buffer[], createHash('sha256')];
    await inSlices(parts(), (text) => {
      const bytes = Buffer.from(text);
      buffers.push(bytes);
      digest.update(bytes);
    });
    return new JsonText(Buffer.concat(buffers), `"${kind}-${digest.digest('hex').slice(-32)}"`);
  });
}
