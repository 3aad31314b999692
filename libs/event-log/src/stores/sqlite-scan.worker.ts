import { parentPort, workerData } from 'node:worker_threads';
import Database from 'better-sqlite3';
import { hashOf } from '../format/entry';

/** Answers each message with the next page of headers whose hashes are right, and with nothing once there is none. */

const PAGE = 1000;
const PAGE_CHARACTERS = 4 * 1024 * 1024;

const { file, stream } = workerData as { file: string; stream: string };
const db = new Database(file, { readonly: true, fileMustExist: true });
const rowsAfter = db
  .prepare<[string, number], [seq: number, id: string, hash: string, header: string]>(
    `select seq, id, hash, header from records where stream = ? and seq > ? order by seq limit ${PAGE}`,
  )
  .raw();

let last = 0;

parentPort?.on('message', () => {
  let page = '';
  for (const [seq, id, hash, header] of rowsAfter.iterate(stream, last)) {
    // It stops at anything odd. The ordinary read takes over from there, and says what is wrong.
    if (
      seq !== last + 1 ||
      id.includes('\n') ||
      header.includes('\n') ||
      hashOf(header) !== hash ||
      page.length > PAGE_CHARACTERS
    )
      break;
    page += `${id}\n${hash}\n${header}\n`;
    last = seq;
  }
  // One string crosses between threads far quicker than a thousand objects.
  parentPort?.postMessage(page);
});
