import { setTimeout as sleep } from 'node:timers/promises';
import { AppendConflict, LogUnavailable, OutcomeUnknown } from './errors';
import type { EventLog, Head, LogRecord, StreamName } from './event-log';

const SETTLE_MS = 3000;

/**
 * Appends, and when the reply is lost, finds out what happened. The very same records are offered again at the same
 * place, so they land once at most, and a conflict is checked against the log in case it is with our own first try.
 */
export async function settledAppend(
  log: EventLog,
  stream: StreamName,
  after: Head,
  records: readonly LogRecord[],
): Promise<void> {
  try {
    await log.append(stream, after, records);
    return;
  } catch (error) {
    if (!(error instanceof OutcomeUnknown)) throw error;
  }
  const deadline = performance.now() + SETTLE_MS;
  for (let pause = 10; performance.now() < deadline; pause = Math.min(pause * 2, 400)) {
    try {
      await appendAgain(log, stream, after, records);
      return;
    } catch (error) {
      if (!(error instanceof OutcomeUnknown || error instanceof LogUnavailable)) throw error;
    }
    await sleep(pause);
  }
  throw new OutcomeUnknown('The store did not confirm the write, which may have landed. Read before you retry.');
}

async function appendAgain(
  log: EventLog,
  stream: StreamName,
  after: Head,
  records: readonly LogRecord[],
): Promise<void> {
  try {
    await log.append(stream, after, records);
  } catch (error) {
    if (!(error instanceof AppendConflict)) throw error;
    const [found] = await log.read(stream, after.seq + 1, 1, { payloads: false });
    if (found?.hash !== records[0]?.hash) throw error;
  }
}
