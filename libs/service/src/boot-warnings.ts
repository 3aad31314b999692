import { UNVERIFIED_TLS } from '@metaledger/databases';
import { hasUnverifiedTls, type Target } from '@metaledger/datasources';
import { CLOCK_SKEW_MS, type Ledger } from '@metaledger/ledger';
import type { Logger, ServiceOptions } from './options';

const SHORTEST_SAFE_KEY = 16;
const REPEAT_MS = 60_000;

export function warnOfSettings(logger: Logger, options: ServiceOptions): void {
  for (const setting of ['adminToken', 'sealingKey'] as const) {
    if ((options[setting]?.length ?? Infinity) < SHORTEST_SAFE_KEY)
      logger.warn({ setting }, `a key of fewer than ${SHORTEST_SAFE_KEY} characters can be guessed`);
  }
  if (options.oidc?.organizationClaim !== undefined && options.oidc.requireOrganization === undefined) {
    logger.warn(
      { setting: 'oidc.requireOrganization' },
      'a token without the organization claim reaches every organization: set METALEDGER_OIDC_REQUIRE_ORGANIZATION to true, or to false if that is meant',
    );
  }
}

export function warnOfTls(logger: Logger, { body }: Target): void {
  if (hasUnverifiedTls(body)) logger.warn({ datasource: body.name }, UNVERIFIED_TLS);
}

/** Warns now, and again while commits keep arriving with times that lie ahead. */
export function warnOfClocks(logger: Logger, ledger: Ledger): void {
  let warnedAt = -Infinity;
  const check = (): void => {
    const aheadMs = ledger.index.headTime - Date.now();
    if (aheadMs <= CLOCK_SKEW_MS || performance.now() - warnedAt < REPEAT_MS) return;
    warnedAt = performance.now();
    logger.warn(
      { headTime: new Date(ledger.index.headTime).toISOString(), aheadMs },
      "the head of the log is ahead of this node's clock: one node's clock is or was wrong, and commits keep that time until it has passed",
    );
  };
  check();
  ledger.commits.subscribe(check);
}
