import { api } from '@metaledger/client';
import type * as Replies from '../../replies';
import { EXIT, Failure } from '../../terminal/failure';
import { clearProgress, color, counted, print, printJson, progress, safe } from '../../terminal/terminal';
import { connect, linesFrom, type ServerOptions } from '../server';

const LINE_EVERY_MS = 5000;

export async function reseal(options: ServerOptions): Promise<void> {
  let [last, printedAt] = [undefined as Replies.ResealProgress | undefined, performance.now()];
  for await (const line of linesFrom(connect(options), api.post('/secrets/reseal'))) {
    const step = (last = JSON.parse(line) as Replies.ResealProgress);
    const text = (): string => `Sealed again: ${step.resealed.toLocaleString('en')}, now at ${safe(step.place)}`;
    progress(text);
    // A job's log has no line to rewrite.
    if (process.stderr.isTTY || performance.now() - printedAt < LINE_EVERY_MS) continue;
    process.stderr.write(`${text()}\n`);
    printedAt = performance.now();
  }
  clearProgress();
  if (!last?.result) throw new Failure('The server stopped before it was done. Nothing is lost: run this again.');
  const { resealed, current, result } = last;
  if (!result.success) process.exitCode = EXIT.failed;
  if (options.json) printJson({ ...result, resealed, current });
  else printResult(last, result);
}

function printResult({ resealed, current }: Replies.ResealProgress, result: Replies.ResealResult): void {
  const { keyId, success, failures, passedOver, inHeaders, physical } = result;
  print(
    `Sealed ${counted(resealed, 'secret')} again with the key ${keyId}. ${current.toLocaleString('en')} had it already.`,
  );
  for (const { place, reason } of passedOver) print(color.yellow(`Passed over ${safe(place)}: ${safe(reason)}`));
  for (const { place, reason } of failures) print(color.red(`Failed at ${safe(place)}: ${safe(reason)}`));
  if (!physical) print(color.yellow('This store keeps the superseded seals. Back it up, and restore into a new one.'));
  if (inHeaders.length > 0)
    print(
      color.yellow(
        `An earlier key still opens the first passwords of ${safe(inHeaders.join(', '))}, since headers cannot be erased. If that key has leaked, change them.`,
      ),
    );
  print(
    success ? 'No secret in use needs the previous key now.' : 'Keep the previous key, mend these, and run this again.',
  );
}
