import { once } from 'node:events';
import type { ServerResponse } from 'node:http';
import type { JsonText } from '@metaledger/requests';

const HEARTBEAT_MS = 10_000;
const RECHECK_MS = 1000;
const STALL_MS = 10_000;
const SMALL_BYTES = 16 * 1024;
const PIECE_BYTES = 256 * 1024;

export interface FeedEvent {
  seq: number;
  /** What a listener resumes by, if the seq is not enough. */
  id?: string;
  text: JsonText;
}

export interface EventStream {
  events: AsyncIterable<FeedEvent>;
  /** Where the stream starts, for a listener who gave no position and may have to resume before the first event. */
  startId?: number;
  /** Rejects once the listener may no longer listen. */
  stillAllowed(): Promise<unknown>;
  /** Aborting it ends the events. */
  stop: AbortController;
}

/** Sends server-sent events at the pace that the socket takes them. One that takes nothing for a while is cut off. */
export async function sendEvents(socket: ServerResponse, stream: EventStream): Promise<void> {
  // A listener who has left already gives no `close` event.
  if (socket.destroyed) return;
  const { stop } = stream;
  const end = (): void => {
    stop.abort();
  };
  let isSending = false;
  const timers = [
    setInterval(() => isSending || socket.writableNeedDrain || socket.write(': heartbeat\n\n'), HEARTBEAT_MS),
    setInterval(() => void stream.stillAllowed().catch(end), RECHECK_MS),
  ];
  socket.on('close', end).write(`retry: 1000\n${stream.startId === undefined ? '' : `id: ${stream.startId}\n`}\n`);
  try {
    for await (const { seq, id = seq, text } of stream.events) {
      await stream.stillAllowed().catch(end);
      if (stop.signal.aborted) break;
      isSending = true;
      if (!(await sent(socket, framed(`id: ${id}\ndata: `, text.json), stop.signal))) {
        socket.destroy();
        break;
      }
      isSending = false;
    }
  } finally {
    timers.forEach(clearInterval);
    end();
    socket.end();
  }
}

/** A small event goes as one chunk, which costs both ends less than three. */
const framed = (head: string, data: string | Buffer): (string | Buffer)[] =>
  data.length <= SMALL_BYTES ? [`${head}${data.toString()}\n\n`] : [head, ...piecesOf(data), '\n\n'];

/** A slow listener is then seen to make progress through a large event. The pieces share the event's bytes. */
function* piecesOf(data: string | Buffer): Generator<Buffer> {
  const bytes = Buffer.isBuffer(data) ? data : Buffer.from(data);
  for (let at = 0; at < bytes.length; at += PIECE_BYTES) yield bytes.subarray(at, at + PIECE_BYTES);
}

async function sent(socket: ServerResponse, pieces: (string | Buffer)[], stopped: AbortSignal): Promise<boolean> {
  for (const piece of pieces) if (!socket.write(piece) && !(await drained(socket, stopped))) return false;
  return true;
}

async function drained(socket: ServerResponse, stopped: AbortSignal): Promise<boolean> {
  const giveUp = new AbortController();
  const abort = (): void => {
    giveUp.abort();
  };
  const timer = setTimeout(abort, STALL_MS);
  stopped.addEventListener('abort', abort);
  try {
    await once(socket, 'drain', { signal: giveUp.signal });
    return true;
  } catch {
    return false;
  } finally {
    clearTimeout(timer);
    stopped.removeEventListener('abort', abort);
  }
}
