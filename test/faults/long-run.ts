import { parseArgs } from 'node:util';
import { Sandbox } from '../support/server';
import { type FaultRun, runFaults } from './run';

const { values } = parseArgs({
  options: {
    store: { type: 'string', default: 'postgres' },
    seed: { type: 'string', default: '1' },
    faults: { type: 'string', default: '200' },
    commands: { type: 'string', default: '100000' },
    minutes: { type: 'string', default: '30' },
  },
});

async function main() {
  const run = {
    store: values.store,
    seed: Number(values.seed),
    faults: Number(values.faults),
    commands: Number(values.commands),
    limitMs: Number(values.minutes) * 60_000,
  } as FaultRun;
  const sandbox = new Sandbox();
  const started = Date.now();
  try {
    const { violations, ...figures } = await runFaults(sandbox, run);
    console.log({
      ...run,
      ...figures,
      seconds: Math.round((Date.now() - started) / 1000),
      violations: violations.slice(0, 20),
    });
    if (violations.length > 0 || figures.faults < run.faults || figures.answered < run.commands) process.exitCode = 1;
  } finally {
    await sandbox.clear();
  }
}

void main();
