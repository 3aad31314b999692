import { Inject, Injectable } from '@nestjs/common';
import type { RawFinding } from '@metaledger/catalog';
import { OPTIONS, type ServiceOptions } from '@metaledger/core';
import { EVENT_LOG, type EventLog } from '@metaledger/event-log';

const LOCAL_DEFAULT: RawFinding = {
  rule: 'default-datasource-local',
  severity: 'warning',
  item: { type: 'datasource', name: 'default' },
  path: '',
  message:
    'The log is shared, but the default datasource is a SQLite file of this node: other nodes will not see its records.',
  hint: 'Set METALEDGER_DEFAULT_DATASOURCE to a PostgreSQL URL.',
};

/** The findings that depend on more than the catalog. Diagnostics and the boot log list them beside the catalog's. */
@Injectable()
export class NodeFindings {
  private readonly sources: (() => Promise<RawFinding[]>)[] = [];

  constructor(
    @Inject(OPTIONS) private readonly options: ServiceOptions,
    @Inject(EVENT_LOG) private readonly log: EventLog,
  ) {}

  addSource(source: () => Promise<RawFinding[]>): void {
    this.sources.push(source);
  }

  /** A source that fails is left out, since diagnostics are served even while the log is away. */
  async all(): Promise<RawFinding[]> {
    const isLocal = this.log.kind !== 'sqlite' && this.options.defaultDatasource === undefined;
    const found = await Promise.all(this.sources.map((source) => source().catch(() => [])));
    return [...(isLocal ? [LOCAL_DEFAULT] : []), ...found.flat()];
  }
}
