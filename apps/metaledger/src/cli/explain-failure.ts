import { Refused, Unreachable } from '@metaledger/client';
import { DefinitionsError, describeFileFlaw } from '@metaledger/definitions/errors';
import { LogError } from '@metaledger/event-log/errors';
import { Refusal } from '@metaledger/model/findings/refusal';
import { StartupError } from '@metaledger/platform/files/data-folder';
import { NotText } from '@metaledger/platform/files/text';
import { EXIT, Failure } from '../terminal/failure';
import { complain, printJson } from '../terminal/terminal';

/** Prints why a command ended, and gives its exit status. Only a bug gets a stack trace. */
export function explainFailure(cause: unknown): number {
  if (cause instanceof Refused && process.argv.includes('--json')) printJson(cause.reply);
  const error = asFailure(cause);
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
  lines.forEach(complain);
  if (error instanceof Failure) return error.exitCode;
  return error instanceof Refusal && error.code === 'INVALID_REQUEST' ? EXIT.wrongCall : EXIT.failed;
}

function asFailure(error: unknown): unknown {
  if (error instanceof Refused)
    return new Failure(
      `${error.code}: ${error.message}`,
      error.code === 'INVALID_REQUEST' ? EXIT.wrongCall : EXIT.failed,
    );
  if (!(error instanceof Unreachable)) return error;
  const remedy = error.message.startsWith('Cannot reach') ? ' Is the server running? Name another with --url.' : '';
  return new Failure(error.message + remedy);
}
