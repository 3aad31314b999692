import { createHash, type Hash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { appendFile, mkdir, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { z } from 'zod';
import type { Enclosures } from '@metaledger/event-log';
import { isInside } from '@metaledger/model';
import type { RecordFiles } from '@metaledger/platform';
import { Failure } from '../../terminal/failure';
import { type Contents, DEFAULT_FILE, FOLDER } from './contents';
import { bytesOfCopy } from './copies';

const lineSchema = z.union([
  z.object({
    lacks: z.array(z.object({ datasource: z.string(), reason: z.string() })),
    databases: z.array(z.string()),
  }),
  z.object({ database: z.string() }),
  z.object({ bytes: z.string() }),
  z.object({ sha256: z.string() }),
]);

interface Copy {
  name: string;
  /** Where it goes. */
  file: string;
  hash: Hash;
  sha256?: string;
}

const damaged = (how: string): Failure => new Failure(`The backup is damaged: ${how}.`);

const partialOf = ({ file }: Copy): string => `${file}.${process.pid}.partial`;

/** Writes the databases of a backup beside the places that they will take. It never replaces a file. */
export class Unpacker implements Enclosures {
  /** What has been put in place. A backup of format 1 does not say what it lacks. */
  readonly contents: Contents = { databases: new Map(), lacks: [] };
  private announced: string[] = [];
  private readonly copies: Copy[] = [];
  private open?: Copy;

  constructor(
    private readonly files: RecordFiles,
    private readonly isLogOnly: boolean,
  ) {}

  async take(text: string): Promise<void> {
    const [line, { open }] = [parse(text), this];
    if ('lacks' in line) [this.contents.lacks, this.announced] = [line.lacks, line.databases];
    else if ('database' in line && !open) await this.begin(line.database);
    else if ('bytes' in line && open) {
      const bytes = Buffer.from(line.bytes, 'base64');
      open.hash.update(bytes);
      if (!this.isLogOnly) await appendFile(partialOf(open), bytes, { flush: true });
    } else if ('sha256' in line && open) {
      [open.sha256, this.open] = [open.hash.digest('hex'), undefined];
      if (open.sha256 !== line.sha256) throw damaged(`its copy of ${open.name} does not match its hash`);
    } else throw damaged('its databases are out of order');
  }

  async check(): Promise<void> {
    const whole = this.copies.filter(({ sha256 }) => sha256 !== undefined).map(({ name }) => name);
    if (JSON.stringify(whole) !== JSON.stringify(this.announced)) throw damaged('a database is missing from it');
    for (const copy of this.isLogOnly ? [] : this.copies) {
      const other = await rivalOf(copy);
      if (other !== undefined)
        throw new Failure(
          `${other} is there already, and differs from the backup's ${copy.name}. Nothing was restored. Move it away, restore into another place, or keep it with --log-only.`,
        );
    }
  }

  async putInPlace(): Promise<void> {
    for (const copy of this.isLogOnly ? [] : this.copies) {
      if (!existsSync(copy.file)) await rename(partialOf(copy), copy.file);
      this.contents.databases.set(copy.name, copy.file);
    }
  }

  async cleanUp(): Promise<void> {
    for (const copy of this.copies) await rm(partialOf(copy), { force: true });
  }

  private async begin(name: string): Promise<void> {
    const copy = (this.open = { name, file: this.placeOf(name), hash: createHash('sha256') });
    if (this.copies.some(({ file }) => file === copy.file)) throw damaged('it holds a database twice');
    this.copies.push(copy);
    if (this.isLogOnly) return;
    await mkdir(dirname(copy.file), { recursive: true, mode: 0o700 });
    await writeFile(partialOf(copy), '', { mode: 0o600 });
  }

  /** Where a node that is given the same store and data folder will look. */
  private placeOf(name: string): string {
    const { files } = this;
    if (name === DEFAULT_FILE)
      return existsSync(files.inDataFolder(name)) ? files.inDataFolder(name) : files.placeOf(name);
    const filename = name.slice(FOLDER.length);
    const root = files.rootOf(filename);
    if (!name.startsWith(FOLDER) || !isInside(root, filename)) throw damaged('it names a file outside its folders');
    return join(root, filename);
  }
}

function parse(text: string): z.infer<typeof lineSchema> {
  try {
    return lineSchema.parse(JSON.parse(text));
  } catch {
    throw damaged('a line stands outside any stream');
  }
}

/** A file that is in the way. SQLite would apply a journal that has outlived its database to the copy. */
async function rivalOf(copy: Copy): Promise<string | undefined> {
  const { file, sha256 } = copy;
  if (!existsSync(file)) return [`${file}-wal`, `${file}-journal`].find(existsSync);
  const hash = createHash('sha256');
  for await (const bytes of bytesOfCopy(file, `${partialOf(copy)}.present`)) hash.update(bytes);
  return hash.digest('hex') === sha256 ? undefined : file;
}
