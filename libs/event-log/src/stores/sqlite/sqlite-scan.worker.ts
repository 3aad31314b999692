import { parentPort, workerData } from 'node:worker_threads';
import Database from 'better-sqlite3';
import { hashOf } from '../../format/entry';
import type { ScannedPage } from './sqlite-scan';

/** Answers each message with the next page of headers whose hashes are right, and with nothing once there is none. */

const PAGE = 1000;
const LONG_BYTES = 16_384;

const { file, stream } = workerData as { file: string; stream: string };
const db = new Database(file, { readonly: true, fileMustExist: true });
// Three long strings leave SQLite, and cross between threads, far quicker than a thousand rows.
const between = db.prepare<[longest: number, stream: string, first: number, last: number], ScannedPage>(`
  select group_concat(id, char(10)) as ids, group_concat(hash, char(10)) as hashes,
    group_concat(iif(octet_length(header) < ?, header, ''), char(10)) as headers
  from (select * from records where stream = ? and seq between ? and ? order by seq) having count(*) > 0`);

let next = 1;
/** What follows a long header is read again, so pages shrink where those are frequent. */
let pageSize = PAGE;

function checkedPage(size: number, longest: number): ScannedPage | undefined {
  const page = between.get(longest, stream, next, next + size - 1);
  if (!page) return undefined;
  const [hashes, headers] = [page.hashes.split('\n'), page.headers.split('\n')];
  const odd = hashes.findIndex((hash, at) => hashOf(headers[at] ?? '') !== hash);
  if (odd === 0) return undefined;
  const count = odd < 0 ? hashes.length : odd;
  next += count;
  pageSize = Math.min(PAGE, 4 * count);
  return { ...page, count };
}

// A long header comes in a page of its own. At anything else that is odd it stops: the ordinary read says what is wrong.
parentPort?.on('message', () => parentPort?.postMessage(checkedPage(pageSize, LONG_BYTES) ?? checkedPage(1, Infinity)));
