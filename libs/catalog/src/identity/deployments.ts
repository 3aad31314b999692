import type { Catalog } from '../state/catalog';
import type { CatalogState } from '../state/catalog-state';
import { Table } from '../state/table';

const DEPLOYMENTS = new Table<number>('deployments');

export function noteDeployment(catalog: CatalogState, fingerprint: string, seq: number): void {
  catalog.set(DEPLOYMENTS, fingerprint, seq);
}

/** The commit that last deployed this code. */
export const deployedAt = (catalog: Catalog, fingerprint: string): number | undefined =>
  catalog.get(DEPLOYMENTS, fingerprint);
