import { Inject, Injectable } from '@nestjs/common';
import { identityOfItem, type Served, withOwnFile } from '@metaledger/catalog';
import { CodeDefinitions, type ConnectionTarget } from '@metaledger/definitions';
import { LiveCatalog } from '@metaledger/ledger';
import { type DatasourceBody, isManaged } from '@metaledger/model';
import { type Logger, LOGGER } from '@metaledger/platform';
import { warningAbout } from '../drivers/postgres/postgres-config';
import { isInMemory } from './connector';
import { placeOfDatasource } from './database-marks';
import { DefaultPlacement } from './default-placement';

/** Which database each datasource means on this node, and how to reach it. */
@Injectable()
export class ConnectionTargets {
  /** How to connect to each datasource of code or of the host. */
  private readonly coded = new Map<string, ConnectionTarget>();

  constructor(
    private readonly live: LiveCatalog,
    private readonly placement: DefaultPlacement,
    @Inject(LOGGER) private readonly logger: Logger,
    { targets }: CodeDefinitions,
  ) {
    for (const target of targets.values()) this.addCoded(target);
  }

  addCoded(target: ConnectionTarget): void {
    this.coded.set(target.body.name, target);
    const warning = warningAbout(target.body);
    if (warning) this.logger.warn({ datasource: target.body.name }, warning);
  }

  /** A database in memory is always a new one, and a file for `default` that is apart from the log has a note of its own. */
  placeOf(served: Served): string | undefined {
    if (!served.base.wellFormed) return undefined;
    const { body, handle } = this.of(served);
    const isPassing = handle
      ? 'database' in handle && 'memory' in handle.database && handle.database.memory === true
      : isInMemory(body);
    if (!isManaged(body) || isPassing) return undefined;
    if (served.ref.name === 'default')
      return this.placement.place === 'file' ? undefined : `default ${this.placement.place}`;
    return placeOfDatasource(identityOfItem(this.live.catalog, served.ref), served.base.body as DatasourceBody);
  }

  of({ ref, origin, base }: Served): ConnectionTarget {
    const coded = origin === 'code' ? this.coded.get(ref.name) : undefined;
    return this.withFile(coded ?? { body: base.body as DatasourceBody, stored: true });
  }

  withFile(target: ConnectionTarget): ConnectionTarget {
    const body = withOwnFile(this.live.catalog, target.body);
    return body === target.body ? target : { ...target, body };
  }
}
