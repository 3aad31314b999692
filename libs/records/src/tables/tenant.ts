import type { Tenancy } from '@metaledger/model';

/** Who looks at records. With no key set, that is the platform, which sees every row. */
export interface Tenant {
  /** The organization whose own objects and fields are served. */
  readonly organizationId?: string;
  /** The organization whose rows are seen. No other organization's are. */
  readonly rowsOf?: string;
  /** How a request came to be made in the organization. Absent when the platform only looks at things as it would. */
  readonly actsBy?: 'binding' | 'header';
}

/** Whether a request in an organization may write the rows that it sees of an object. */
export const mayWrite = ({ actsBy }: Tenant, tenancy: Tenancy): boolean =>
  tenancy === 'divided' || (tenancy === 'shared' && actsBy === 'header');
