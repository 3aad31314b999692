#!/usr/bin/env node
import { CommanderError } from 'commander';
import { tidyEnvironment } from './cli/environment';
import { createProgram } from './cli/program';
import { EXIT } from './terminal/failure';

// A reader such as `head` may leave early.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  process.exit(error.code === 'EPIPE' ? process.exitCode : EXIT.failed);
});
// With a full disk there is nowhere to say so.
process.stderr.on('error', () => undefined);

tidyEnvironment(process.env);
createProgram()
  .parseAsync()
  .catch(async (error: unknown) => {
    if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : EXIT.wrongCall;
    else process.exitCode = (await import('./cli/explain-failure.js')).explainFailure(error);
  });
