import { exportCatalog, TypeRegistry } from '@metaledger/catalog';
import {
  ChainBroken,
  type Head,
  isBackup,
  type LogRecord,
  recordsOf,
  recordsOfLines,
  STREAMS,
  verify as verifyChain,
} from '@metaledger/event-log';
import { parseMoment, replayOffline } from '@metaledger/ledger';
import { EXIT, Failure, wrongCall } from '../failure';
import { assertFile, counting, linesOfFile, startOf, type StoreOptions, withStore } from '../store';
import { color, counted, print, printJson, safe } from '../terminal';

interface Options extends StoreOptions {
  file?: string;
}

async function* recordsOfFile(file: string): AsyncGenerator<LogRecord> {
  assertFile(file);
  let isEmpty = true;
  if (isBackup(await startOf(file)))
    throw new Failure(`${file} is a backup, not an export. \`restore\` verifies a backup before it writes anything.`);
  for await (const record of recordsOfLines(linesOfFile(file))) {
    isEmpty = false;
    yield record;
  }
  if (isEmpty) throw new Failure(`${file} is empty, and an export holds at least one commit.`);
}

function parseHead(text: string): Head {
  const [, seq, digest] = /^([1-9]\d{0,14}):(?:sha256:)?([0-9a-f]{64})$/.exec(text.trim()) ?? [];
  if (digest === undefined) throw wrongCall('--head must be SEQ:HASH, with the two values that /log/head gives.');
  return { seq: Number(seq), hash: `sha256:${digest}` };
}

export async function verify(options: Options & { head?: string }): Promise<void> {
  const witness = options.head === undefined ? undefined : parseHead(options.head);
  let stream = 'catalog';
  const verifyStore = (): Promise<Head> =>
    withStore(options, true, async (log) => {
      const head = await verifyChain(counting(recordsOf(log, 'catalog'), 'Verified'), witness);
      for (const other of STREAMS.filter((name) => name !== 'catalog'))
        await verifyChain(recordsOf(log, (stream = other)));
      return head;
    });
  try {
    const head = await (options.file === undefined
      ? verifyStore()
      : verifyChain(counting(recordsOfFile(options.file), 'Verified'), witness));
    if (options.json) printJson({ ok: true, commits: head.seq, head });
    else {
      print(`${color.green('Intact')}: ${counted(head.seq, 'commit')}. The head is ${head.seq}:${head.hash}`);
      if (!witness)
        print(
          color.dim(
            'A tail that was cut or wholly rewritten shows only against a head kept elsewhere: give one with --head.',
          ),
        );
    }
  } catch (error) {
    if (!(error instanceof ChainBroken)) throw error;
    process.exitCode = EXIT.failed;
    if (options.json) printJson({ ok: false, stream, seq: error.seq, message: error.message });
    else print(color.red(`${stream === 'catalog' ? '' : `In the ${stream} stream: `}${safe(error.message)}`));
  }
}

export async function replay(options: Options & { at?: string }): Promise<void> {
  const until = options.at === undefined ? undefined : parseMoment(options.at);
  const fold = async (records: AsyncIterable<LogRecord>): Promise<string> =>
    [
      ...exportCatalog(await replayOffline(counting(records, 'Replayed'), new TypeRegistry(), until), {
        includeCode: true,
      }),
    ].join('');
  const bundle = await (options.file === undefined
    ? withStore(options, true, (log) => fold(recordsOf(log, 'catalog')))
    : fold(recordsOfFile(options.file)));
  printJson(JSON.parse(bundle));
}
