import { once } from 'node:events';
import type { ServerResponse } from 'node:http';

const HEARTBEAT_MS = 10_000;
const RECHECK_MS = 1000;
const STALL_MS = 10_000;

export interface EventStream<Event> {
  events: AsyncIterable<Event>;
  idOf(event: Event): number;
  /** Rejects once the listener may no longer listen. */
  stillAllowed(): Promise<unknown>;
  /** Aborting it ends the events. */
  stop: AbortController;
}

/** Sends server-sent events at the pace that the socket takes them. One that takes nothing for a while is cut off. */
export async function sendEvents<Event>(socket: ServerResponse, stream: EventStream<Event>): Promise<void> {
  // A listener who has left already gives no `close` event.
  if (socket.destroyed) return;
  const { stop } = stream;
  const end = (): void => {
    stop.abort();
  };
  const timers = [
    setInterval(() => socket.writableNeedDrain || socket.write(': heartbeat\n\n'), HEARTBEAT_MS),
    setInterval(() => void stream.stillAllowed().catch(end), RECHECK_MS),
  ];
  socket.on('close', end).write('retry: 1000\n\n');
  try {
    for await (const event of stream.events) {
      await stream.stillAllowed().catch(end);
      if (stop.signal.aborted) break;
      if (
        !socket.write(`id: ${stream.idOf(event)}\ndata: ${JSON.stringify(event)}\n\n`) &&
        !(await drained(socket, stop.signal))
      ) {
        socket.destroy();
        break;
      }
    }
  } finally {
    timers.forEach(clearInterval);
    end();
    socket.end();
  }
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
