import { writeSync } from 'node:fs';
import pino from 'pino';
import { safeJson } from '../cli/terminal';

const BATCH = { ms: 100, characters: 8192 };

/** JSON lines on standard output, written in batches. Lines that cannot be written are dropped, and never stop the node. */
export function openLogger(level: string): pino.Logger {
  const destination = pino.destination({ sync: false, maxLength: 16 * 1024 * 1024 });
  // A full disk fails each write. The next one tries again.
  destination.on('error', () => undefined);

  let batch = '';
  const flush = (): void => {
    if (batch !== '') destination.write(batch);
    batch = '';
  };
  const write = (line: string): void => {
    // An idle node has no timer, and a node that stops waits for this one.
    if (batch === '') setTimeout(flush, BATCH.ms);
    batch += safeJson(line);
    if (batch.length > BATCH.characters) flush();
  };
  // At exit, pino would retry a failing write for ever. The last lines before a crash get one try instead.
  process.prependListener('exit', () => {
    destination.destroy();
    try {
      if (batch !== '') writeSync(process.stdout.fd, batch);
    } catch {
      // They are dropped like any other line that cannot be written.
    }
  });
  return pino(
    { level, timestamp: pino.stdTimeFunctions.isoTime, formatters: { level: (label) => ({ level: label }) } },
    { write },
  );
}
