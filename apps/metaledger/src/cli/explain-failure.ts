import { Refusal } from '@metaledger/catalog';
import { StartupError } from '@metaledger/core/data-folder';
import { NotText } from '@metaledger/core/text';
import { DefinitionsError, describeFileFlaw } from '@metaledger/definitions';
import { LogError } from '@metaledger/event-log';
import { EXIT, Failure } from './failure';
import { Refused } from './server-client';
import { complain, printJson } from './terminal';

/** Prints why a command ended, and gives its exit status. Only a bug gets a stack trace. */
export function explainFailure(error: unknown): number {
  const { message, stack, syscall } = (
    error instanceof Error ? error : new Error(String(error))
  ) as NodeJS.ErrnoException;
  const isExpected =
    syscall !== undefined || [Failure, Refusal, LogError, StartupError, NotText].some((Kind) => error instanceof Kind);
  const lines =
    error instanceof DefinitionsError
      ? error.problems.map(describeFileFlaw)
      : isExpected
        ? [message]
        : (stack ?? message).split('\n');
  if (error instanceof Refused && process.argv.includes('--json')) printJson(error.reply);
  lines.forEach(complain);
  if (error instanceof Failure) return error.exitCode;
  return error instanceof Refusal && error.code === 'INVALID_REQUEST' ? EXIT.wrongCall : EXIT.failed;
}
