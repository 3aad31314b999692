import { Postgres } from './postgres';
import { chromium, initdb, nginx, pgbouncer, prlimit, python } from './programs';

export default async function setUp() {
  // A zone far from UTC shows any date that goes through local time.
  process.env.TZ = 'Pacific/Kiritimati';
  // Every process would read these certificates first, and no test leaves this machine.
  delete process.env.NODE_EXTRA_CA_CERTS;
  const missing = [
    !initdb && 'the PostgreSQL tests (no initdb was found)',
    !pgbouncer && 'the PgBouncer tests (no pgbouncer was found)',
    !nginx && 'the proxy tests (no nginx was found)',
    !chromium && 'the browser tests (no Chromium was found; METALEDGER_TEST_CHROMIUM can name one)',
    !python && 'the independent verifier (no python3 was found)',
    !prlimit && 'the full-disk test (no prlimit was found)',
  ].filter(Boolean);
  if (missing.length > 0 && process.env.METALEDGER_TEST_NO_SKIPS)
    throw new Error(`Nothing may be skipped, but these cannot run: ${missing.join('; ')}.`);
  if (!process.env.METALEDGER_TEST_EVENTSTORE)
    missing.push('the tests on a real EventStoreDB (METALEDGER_TEST_EVENTSTORE is not set); the stand-in ran instead');
  globalThis.skipped = missing;

  if (!initdb) return;
  globalThis.postgres = await Postgres.create({ isDurable: false });
  process.env.METALEDGER_TEST_POSTGRES = globalThis.postgres.url;
}
