import { Injectable } from '@nestjs/common';
import { absent, type Caller, demand } from '@metaledger/catalog';
import { Connections } from '@metaledger/datasources';
import { CommandBus, LiveCatalog, receiptOf } from '@metaledger/ledger';
import { describeItem, isManaged, itemRef, LIMITS, Refusal } from '@metaledger/model';
import type { WriteOptions } from '@metaledger/requests';
import type { DatabaseAdopted } from '../records.replies';

export interface AdoptRequest extends Pick<WriteOptions, 'dryRun' | 'message' | 'requestId'> {
  datasource: string;
  /** Leaves what another log has written out of reach, in place of serving it under the names that it had. */
  empty?: boolean;
}

/** Makes the database that this node has for a datasource the one that belongs to this log. It moves and deletes nothing. */
@Injectable()
export class AdoptionService {
  constructor(
    private readonly live: LiveCatalog,
    private readonly bus: CommandBus,
    private readonly connections: Connections,
  ) {}

  adopt(caller: Caller, request: AdoptRequest): Promise<DatabaseAdopted> {
    const { datasource, empty: startEmpty, dryRun = false } = request;
    const ref = itemRef('datasource', datasource);
    return this.bus.attempt(caller, 'adoptDatabase', { ...request, ...ref }, async () => {
      demand(caller, 'change-datasources');
      await this.live.sync();
      const served = this.live.catalog.served(ref);
      if (!served) throw absent(this.live.catalog, ref, `There is no ${describeItem(ref)}.`);
      if (!isManaged(served.base.body))
        throw new Refusal(
          'INVALID_REQUEST',
          'An external datasource has no tables of this service, so there is nothing to adopt.',
        );

      // The query builder is slow to load, and many nodes never need it.
      const [{ adopt }, { Provenance }] = await Promise.all([import('./adopt.js'), import('../tables/provenance.js')]);
      const receipt = await this.connections.adopt(datasource, dryRun, (connection) =>
        adopt(datasource, connection, new Provenance(this.live), dryRun, (places) =>
          this.bus.submit(caller, request, { kind: 'adoptDatabase', datasource, places, startEmpty }),
        ),
      );
      const { result } = receipt.decision;
      const places = result
        .slice(0, LIMITS.findings)
        .map(({ name, organizationId, outcome }) => ({ name, organizationId, outcome }));
      return { ...receiptOf(receipt, request), places, total: result.length };
    });
  }
}
