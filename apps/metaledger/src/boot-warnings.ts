import { type Catalog, standingFindings } from '@metaledger/catalog';
import { CLOCK_SKEW_MS, type LiveCatalog } from '@metaledger/ledger';
import { isError, nameKey, present, type RawFinding } from '@metaledger/model';
import { type Clock, type Logger, Pacer, type ServiceOptions } from '@metaledger/platform';

const SHORTEST_SAFE_KEY = 16;
const LOGGED_FINDINGS = 50;
const REPEAT_MS = 60_000;

export function warnOfSettings(logger: Logger, options: ServiceOptions): void {
  for (const setting of ['adminToken', 'sealingKey', 'signingKey'] as const) {
    if ((options[setting]?.length ?? Infinity) < SHORTEST_SAFE_KEY)
      logger.warn({ setting }, `a key of fewer than ${SHORTEST_SAFE_KEY} characters can be guessed`);
  }
}

/** Warns now, and again while commits keep arriving with times that lie ahead. */
export function warnOfClocks(logger: Logger, live: LiveCatalog, clock: Clock): void {
  let warnedAt = -Infinity;
  const check = (): void => {
    const aheadMs = live.index.headTime - clock.now().getTime();
    if (aheadMs <= CLOCK_SKEW_MS || performance.now() - warnedAt < REPEAT_MS) return;
    warnedAt = performance.now();
    logger.warn(
      { headTime: new Date(live.index.headTime).toISOString(), aheadMs },
      "the head of the log is ahead of this node's clock: one node's clock is or was wrong, and commits keep that time until it has passed",
    );
  };
  check();
  live.commits.subscribe(check);
}

export async function warnOfFindings(logger: Logger, catalog: Catalog, ofNode: RawFinding[]): Promise<void> {
  const findings = [...ofNode, ...(await new Pacer().run(standingFindings(catalog)))];
  findings.sort((left, right) => Number(isError(right)) - Number(isError(left)));
  for (const { item, rule, severity, path, message } of present(findings, LOGGED_FINDINGS))
    logger.warn({ item: nameKey(item), rule, severity, path }, message);
  if (findings.length > LOGGED_FINDINGS)
    logger.warn({ total: findings.length }, 'more findings are listed at /meta/diagnostics');
}
