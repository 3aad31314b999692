import pino from 'pino';
import { safeJson } from '../cli/terminal';

const FLUSH_MS = 100;

/** JSON lines on standard output, written in batches. Lines that cannot be written are dropped, and never stop the node. */
export function openLogger(level: string): pino.Logger {
  const destination = pino.destination({ sync: false, minLength: 8192, maxLength: 16 * 1024 * 1024 });
  // A full disk fails each write. The next one tries again.
  destination.on('error', () => undefined);
  // At exit, pino would retry a failing write for ever.
  process.prependListener('exit', () => destination.destroy());

  // An idle node has no timer, and a node that stops waits for this one.
  let timer: NodeJS.Timeout | undefined;
  const flushSoon = (): void => {
    timer ??= setTimeout(() => {
      timer = undefined;
      destination.flush();
    }, FLUSH_MS);
  };
  // A flush does nothing while a write is under way, so each write is followed by another look.
  destination.on('write', (bytes: number) => bytes > 0 && flushSoon());
  const streamWrite = (line: string): string => {
    flushSoon();
    return safeJson(line);
  };
  return pino(
    {
      level,
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (label) => ({ level: label }) },
      hooks: { streamWrite },
    },
    destination,
  );
}
