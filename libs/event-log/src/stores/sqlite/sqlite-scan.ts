import { on } from 'node:events';
import { Worker } from 'node:worker_threads';
import { SCAN_WORKER_FILE } from '@metaledger/platform/files/package-files';
import { type LogRecord, NO_PAYLOAD, type StreamName } from '../../event-log';

const PAGES_AHEAD = 4;

/** Each has a line for each record. Only the first `count` were found sound. */
export interface ScannedPage {
  ids: string;
  hashes: string;
  headers: string;
  count: number;
}

/** Reads and hashes a stream's headers on another thread, while this one parses them. */
export async function* scanInWorker(file: string, stream: StreamName): AsyncGenerator<LogRecord[]> {
  const worker = new Worker(SCAN_WORKER_FILE, { workerData: { file, stream }, execArgv: [] });
  let seq = 0;
  try {
    for (let asked = 0; asked < PAGES_AHEAD; asked++) worker.postMessage('next');
    for await (const [page] of on(worker, 'message') as AsyncIterable<[ScannedPage | undefined]>) {
      if (!page) return;
      worker.postMessage('next');
      const [ids, hashes] = [page.ids.split('\n'), page.hashes.split('\n')];
      yield page.headers.split('\n', page.count).map((header, at) => ({
        seq: ++seq,
        id: ids[at] ?? '',
        hash: hashes[at] ?? '',
        header,
        payload: NO_PAYLOAD,
        hashChecked: true,
      }));
    }
  } finally {
    await worker.terminate();
  }
}
