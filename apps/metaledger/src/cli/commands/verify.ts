import {
  ChainBroken,
  type Head,
  recordsAsStored,
  STREAMS,
  Verifier,
  verify as verifyChain,
} from '@metaledger/event-log';
import { EXIT, wrongCall } from '../../terminal/failure';
import { color, counted, counting, print, printJson, safe } from '../../terminal/terminal';
import { recordsOfFile } from '../log-files';
import { type StoreOptions, withStore } from '../store';
import { verifyProof } from './proofs';

interface Options extends StoreOptions {
  file?: string;
  head?: string;
  proof?: string;
  evidence?: string;
  key?: string;
}

function parseHead(text: string): Head {
  const [, seq, digest] = /^([1-9]\d{0,14}):(?:sha256:)?([0-9a-f]{64})$/.exec(text.trim()) ?? [];
  if (digest === undefined) throw wrongCall('--head must be SEQ:HASH, with the two values that /log/head gives.');
  return { seq: Number(seq), hash: `sha256:${digest}` };
}

export async function verify(options: Options): Promise<void> {
  const { proof, evidence, key, json } = options;
  if (((proof ?? evidence) === undefined) !== (key === undefined))
    throw wrongCall(`${evidence === undefined ? '--proof' : '--evidence'} and --key go together.`);
  if (evidence !== undefined && key !== undefined)
    await (await import('./evidence.js')).verifyEvidenceIn(evidence, { key, json });
  else if (proof !== undefined && key !== undefined) verifyProof({ proof, key, json });
  else await verifyLog(options);
}

async function verifyLog(options: Options): Promise<void> {
  const witness = options.head === undefined ? undefined : parseHead(options.head);
  const verifier = new Verifier(witness);
  let stream = 'catalog';
  const verifyStore = (): Promise<Head> =>
    withStore(options, true, async (log) => {
      const head = await verifyChain(counting(recordsAsStored(log, 'catalog'), 'Verified'), verifier);
      for (const other of STREAMS.filter((name) => name !== 'catalog'))
        await verifyChain(recordsAsStored(log, (stream = other)));
      return head;
    });
  try {
    const head = await (options.file === undefined
      ? verifyStore()
      : verifyChain(counting(recordsOfFile(options.file), 'Verified'), verifier));
    if (options.json) printJson({ ok: true, commits: head.seq, head, ...verifier.bodies });
    else printIntact(verifier, witness);
  } catch (error) {
    if (!(error instanceof ChainBroken)) throw error;
    process.exitCode = EXIT.failed;
    if (options.json) printJson({ ok: false, stream, seq: error.seq, message: error.message });
    else print(color.red(`${stream === 'catalog' ? '' : `In the ${stream} stream: `}${safe(error.message)}`));
  }
}

const bodiesAre = (count: number): string => (count === 1 ? '1 body is' : `${count.toLocaleString('en')} bodies are`);

function printIntact({ head, bodies: { erased, stillStored } }: Verifier, witness: Head | undefined): void {
  print(`${color.green('Intact')}: ${counted(head.seq, 'commit')}. The head is ${head.seq}:${head.hash}`);
  if (erased > 0) print(`${bodiesAre(erased)} erased, each by a commit that names it.`);
  if (stillStored > 0) print(color.yellow(`${bodiesAre(stillStored)} erased but still stored, and never served.`));
  if (!witness)
    print(
      color.dim(
        'A tail that was cut or wholly rewritten shows only against a head kept elsewhere: give one with --head.',
      ),
    );
}
