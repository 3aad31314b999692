import { on } from 'node:events';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { type LogRecord, NO_PAYLOAD, type StreamName } from '../event-log';

const PAGES_AHEAD = 4;

/** Reads and hashes a stream's headers on another thread, while this one parses them. */
export async function* scanInWorker(file: string, stream: StreamName): AsyncGenerator<LogRecord[]> {
  const worker = new Worker(join(__dirname, 'sqlite-scan.worker.js'), { workerData: { file, stream }, execArgv: [] });
  let seq = 0;
  try {
    for (let asked = 0; asked < PAGES_AHEAD; asked++) worker.postMessage('next');
    for await (const [page] of on(worker, 'message') as AsyncIterable<[string]>) {
      if (page === '') return;
      worker.postMessage('next');
      const lines = page.split('\n');
      const records: LogRecord[] = [];
      for (let at = 0; at + 2 < lines.length; at += 3) {
        records.push({
          seq: ++seq,
          id: lines[at] ?? '',
          hash: lines[at + 1] ?? '',
          header: lines[at + 2] ?? '',
          payload: NO_PAYLOAD,
          hashChecked: true,
        });
      }
      yield records;
    }
  } catch {
    // It is only a head start, as when a bundler has left the worker's file out.
  } finally {
    await worker.terminate();
  }
}
