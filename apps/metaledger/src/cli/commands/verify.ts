import { ChainBroken, type Head, recordsOf, STREAMS, verify as verifyChain } from '@metaledger/event-log';
import { EXIT, wrongCall } from '../failure';
import { recordsOfFile } from '../log-files';
import { type StoreOptions, withStore } from '../store';
import { color, counted, counting, print, printJson, safe } from '../terminal';

function parseHead(text: string): Head {
  const [, seq, digest] = /^([1-9]\d{0,14}):(?:sha256:)?([0-9a-f]{64})$/.exec(text.trim()) ?? [];
  if (digest === undefined) throw wrongCall('--head must be SEQ:HASH, with the two values that /log/head gives.');
  return { seq: Number(seq), hash: `sha256:${digest}` };
}

export async function verify(options: StoreOptions & { file?: string; head?: string }): Promise<void> {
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
