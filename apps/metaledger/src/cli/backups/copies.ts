import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { rm, writeFile } from 'node:fs/promises';
import { withSqliteFile } from '@metaledger/databases';
import { reasonOf } from '@metaledger/event-log';
import { Failure } from '../../terminal/failure';
import type { Contents } from './contents';

/** Gives the bytes of a consistent copy of a database that may be in use. The copy stands at `scratch` meanwhile. */
export async function* bytesOfCopy(file: string, scratch: string): AsyncGenerator<Buffer> {
  try {
    await writeFile(scratch, '', { mode: 0o600 });
    await withSqliteFile(file, { readonly: true }, (database) => database.prepare('vacuum into ?').run(scratch)).catch(
      (error: unknown) => {
        throw new Failure(`${file} cannot be copied (${reasonOf(error)}). With --log-only, records are left out.`);
      },
    );
    yield* createReadStream(scratch, { highWaterMark: 768 * 1024 });
  } finally {
    await rm(scratch, { force: true });
  }
}

/** The lines of a backup that stand before its streams. */
export async function* enclosedLines({ databases, lacks }: Contents, scratch: string): AsyncGenerator<string> {
  const line = (value: object): string => `${JSON.stringify(value)}\n`;
  yield line({ lacks, databases: [...databases.keys()] });
  for (const [database, file] of databases) {
    const hash = createHash('sha256');
    yield line({ database });
    for await (const bytes of bytesOfCopy(file, scratch)) {
      hash.update(bytes);
      yield line({ bytes: bytes.toString('base64') });
    }
    yield line({ sha256: hash.digest('hex') });
  }
}
