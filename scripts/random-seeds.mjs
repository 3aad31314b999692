// Runs the property tests with random seeds, 10 times or as often as the argument says, and stops at the first failure.
import { spawnSync } from 'node:child_process';
import { randomInt } from 'node:crypto';

for (let run = 0; run < Number(process.argv[2] ?? 10); run++) {
  const seed = String(randomInt(2 ** 31));
  console.log(`METALEDGER_TEST_SEED=${seed} npm test -- test/properties`);
  const env = { ...process.env, METALEDGER_TEST_SEED: seed };
  const { status } = spawnSync('npm', ['test', '--silent', '--', 'test/properties'], { stdio: 'inherit', env });
  if (status !== 0) process.exit(status ?? 1);
}
