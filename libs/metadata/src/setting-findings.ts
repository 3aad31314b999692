import type { RawFinding } from '@metaledger/catalog';
import type { ServiceOptions } from '@metaledger/core';
import type { EventLog } from '@metaledger/event-log';

const LOCAL_DEFAULT: RawFinding = {
  rule: 'default-datasource-local',
  severity: 'warning',
  item: { type: 'datasource', name: 'default' },
  path: '',
  message:
    'The log is shared, but the default datasource is a SQLite file of this node: other nodes will not see its records.',
  hint: 'Set METALEDGER_DEFAULT_DATASOURCE to a PostgreSQL URL.',
};

/** Findings about this node's settings. Diagnostics list them beside the catalog's. */
export const settingFindings = (options: ServiceOptions, log: EventLog): RawFinding[] =>
  log.kind !== 'sqlite' && options.defaultDatasource === undefined ? [LOCAL_DEFAULT] : [];
