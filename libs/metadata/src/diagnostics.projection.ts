import { LRUCache } from 'lru-cache';
import { type Catalog, type CatalogEvent, isItemEvent } from '@metaledger/catalog';
import type { Projection } from '@metaledger/ledger';
import { HEAP_BYTES } from '@metaledger/platform';
import { type DiagnosticsRow, ScopeDiagnostics } from './scope-diagnostics';

/** These take about a tenth of the heap at most. */
const KEPT = { scopes: 8, rows: Math.floor(HEAP_BYTES / 4096) };

/** Every standing finding, and a summary of every item. It keeps them up for the last few scopes that asked. */
export class DiagnosticsProjection implements Projection {
  private readonly scopes = new LRUCache<string, ScopeDiagnostics>({ max: KEPT.scopes, maxSize: KEPT.rows });

  constructor(private readonly catalog: Catalog) {}

  apply(event: CatalogEvent): void {
    for (const scope of this.scopes.values()) scope.noteChange(isItemEvent(event) ? event : undefined);
  }

  rows(organizationId: string | undefined, unserved: boolean): Promise<DiagnosticsRow[]> {
    const key = JSON.stringify([organizationId, unserved]);
    const scope = this.scopes.get(key) ?? new ScopeDiagnostics(this.catalog, organizationId, unserved);
    if (!this.scopes.has(key))
      this.scopes.set(key, scope, {
        size: Math.min(KEPT.rows, 1 + this.catalog.slots().length + this.catalog.code.items.length),
      });
    return scope.rows();
  }
}
