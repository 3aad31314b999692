#!/usr/bin/env node
import { CommanderError } from 'commander';
import { EXIT } from './cli/failure';
import { createProgram } from './cli/program';

// A reader such as `head` may leave early.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  process.exit(error.code === 'EPIPE' ? process.exitCode : EXIT.failed);
});

createProgram()
  .parseAsync()
  .catch(async (error: unknown) => {
    if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : EXIT.wrongCall;
    else process.exitCode = (await import('./cli/explain-failure.js')).explainFailure(error);
  });
