import { ChainBroken } from '../errors';
import type { LogRecord } from '../event-log';
import { splitPayload } from './entry';

const CHUNK_BYTES = 256 * 1024;
const TAB = Buffer.from('\t');
const COMMA_TAB = Buffer.from(',\t');
const LINE_END = Buffer.from(']}\n');

/**
 * One record as one line of JSON. Tabs fence the hashed bytes: JSON reads them as white space, and compact JSON holds
 * none, so a verifier in any language splits on tabs and needs no canonical form. A large record comes in chunks.
 */
export function* lineOf({ seq, hash, header, payload }: LogRecord): Generator<Buffer> {
  let pieces: Buffer[] = [Buffer.from(`{"seq":${seq},"hash":"${hash}","header":\t${header}\t,"bodies":[`)];
  let bytes = 0;
  for (const [at, body] of splitPayload(payload).entries()) {
    pieces.push(at === 0 ? TAB : COMMA_TAB, body, TAB);
    if ((bytes += body.length) < CHUNK_BYTES) continue;
    yield Buffer.concat(pieces);
    [pieces, bytes] = [[], 0];
  }
  yield Buffer.concat([...pieces, LINE_END]);
}

const OPENING = /^\{"seq":(\d+),"hash":"([\w:]+)","header":$/;
const ID = /"id":"([^"]*)"/;

/** `expected` is the `seq` to blame if the line is not a record. */
export function fromLine(line: string, expected: number): LogRecord {
  const parts = fenced(line) ?? reserialized(line);
  if (!parts)
    throw new ChainBroken(expected, 'its line is damaged, or the file is not a Metaledger log export or backup');
  const { seq, hash, header, bodies } = parts;
  return { seq, hash, header, id: ID.exec(header)?.[1] ?? '', payload: Buffer.from(bodies.join('\n')) };
}

interface Parts {
  seq: number;
  hash: string;
  header: string;
  bodies: string[];
}

function fenced(line: string): Parts | undefined {
  const [opening = '', header = '', ...rest] = line.split('\t');
  const [, seq, hash] = OPENING.exec(opening) ?? [];
  const glue = rest.filter((_, at) => at % 2 === 0);
  const bodies = rest.filter((_, at) => at % 2 === 1);
  // Nothing may hide between the fences, where no hash would cover it.
  const expected = bodies.length === 0 ? [',"bodies":[]}'] : [',"bodies":[', ...bodies.slice(1).map(() => ','), ']}'];
  if (hash === undefined || glue.join('\t') !== expected.join('\t')) return undefined;
  return { seq: Number(seq), hash, header, bodies };
}

/** A line that went through a JSON tool has lost its tabs, but often none of its meaning. The hashes will tell. */
function reserialized(line: string): Parts | undefined {
  try {
    const { seq, hash, header, bodies, ...extra } = JSON.parse(line) as Record<string, unknown>;
    if (
      typeof seq !== 'number' ||
      typeof hash !== 'string' ||
      !header ||
      !Array.isArray(bodies) ||
      Object.keys(extra).length > 0
    )
      return undefined;
    return { seq, hash, header: JSON.stringify(header), bodies: bodies.map((body) => JSON.stringify(body)) };
  } catch {
    return undefined;
  }
}

const LONGEST_LINE = 256 * 1024 * 1024;

/** The lines of a text that are not blank, whatever their endings. */
export async function* linesOf(chunks: AsyncIterable<string>): AsyncGenerator<string> {
  let pending = '';
  for await (const chunk of chunks) {
    const pieces = chunk.split('\n');
    const unfinished = pieces.pop() ?? '';
    for (const piece of pieces) {
      const line = (pending + piece).trim();
      pending = '';
      if (line) yield line;
    }
    pending += unfinished;
    if (pending.length > LONGEST_LINE) break;
  }
  if (pending.trim()) yield pending.trim();
}

export async function* recordsOfLines(lines: AsyncIterable<string>): AsyncGenerator<LogRecord> {
  let expected = 1;
  for await (const line of lines) yield fromLine(line, expected++);
}
