/** Who looks at records. With no key set, that is the environment, which sees every row. */
export interface Tenant {
  /** The organization whose own objects and fields are served. */
  readonly organizationId?: string;
  /** The organization whose rows of divided objects are seen. */
  readonly rowsOf?: string;
  /** Set for a caller who is bound to the organization. */
  readonly isBound?: boolean;
}

/** The field that says whose row it is. */
export const OWNER = 'organization_id';
