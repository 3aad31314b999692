import pino from 'pino';
import { safeJson } from '../terminal/terminal';

/** JSON lines on standard output, written in batches. Lines that cannot be written are dropped, and never stop the node. */
export function openLogger(level: string): pino.Logger {
  const destination = pino.destination({
    sync: false,
    minLength: 8192,
    periodicFlush: 200,
    maxLength: 16 * 1024 * 1024,
  });
  // A full disk fails each write. The next one tries again.
  destination.on('error', () => undefined);
  // At exit, pino would retry a failing write for ever. The last lines get one try instead.
  process.prependListener('exit', () => {
    Object.assign(destination, { sync: true }).flush();
    destination.destroy();
  });
  const formatters = { level: (label: string) => ({ level: label }) };
  return pino(
    { level, timestamp: pino.stdTimeFunctions.isoTime, formatters, hooks: { streamWrite: safeJson } },
    destination,
  );
}
