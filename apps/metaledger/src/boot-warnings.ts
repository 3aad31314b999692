import { hasRecordRules, isError, nameKey, present, standingFindings, tenancyOf } from '@metaledger/catalog';
import type { Catalog, ObjectBody, RawFinding } from '@metaledger/catalog';
import { Pacer } from '@metaledger/common';
import type { Clock, Logger, ServiceOptions } from '@metaledger/core';
import { CLOCK_SKEW_MS, type LiveCatalog } from '@metaledger/ledger';

const SHORTEST_SAFE_KEY = 16;
const LOGGED_FINDINGS = 50;
const REPEAT_MS = 60_000;

export function warnOfSettings(logger: Logger, options: ServiceOptions): void {
  for (const setting of ['adminToken', 'sealingKey', 'signingKey'] as const) {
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

export function warnOfUnrunRules(logger: Logger, catalog: Catalog, { recordRules }: ServiceOptions): void {
  if (recordRules) return;
  const objects = [...catalog.names('object')].filter((name) => {
    const definition = catalog.served({ type: 'object', name })?.definition;
    return definition?.wellFormed && hasRecordRules(definition.body as ObjectBody);
  });
  if (objects.length === 0) return;
  logger.warn(
    { objects: objects.slice(0, LOGGED_FINDINGS), total: objects.length },
    'these objects have rules for their records, which this node does not run: start it with --record-rules, METALEDGER_RECORD_RULES=true or the option recordRules',
  );
}

export function warnOfUndividedRecords(logger: Logger, catalog: Catalog, { tenantRecords }: ServiceOptions): void {
  if (tenantRecords) return;
  const stored = catalog.slots('object').flatMap(({ ref, active }) => (active ? { ref, definition: active } : []));
  const objects = [...catalog.code.ofType('object'), ...stored]
    .filter(({ ref, definition }) => tenancyOf(definition.body, ref.organizationId) === 'divided')
    .map(({ ref }) => ref.name);
  if (objects.length === 0) return;
  logger.warn(
    { objects: objects.slice(0, LOGGED_FINDINGS), total: objects.length },
    'these objects ask for records that are divided by organization, which this node does not do: start it with --tenant-records, METALEDGER_TENANT_RECORDS=true or the option tenantRecords',
  );
}
