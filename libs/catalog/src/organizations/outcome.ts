/** What an upgrade does to one item of an organization. */
export interface Outcome {
  organizationId: string;
  type: string;
  name: string;
  outcome: 'merged' | 'set_aside' | 'renamed';
  /** For what is set aside, the version in the item's history that has it. */
  version?: number;
  /** The fields, validations, indexes and options that are set aside, if the rest of the item stays. */
  parts?: string[];
  /** The field that is renamed, unless the item itself is, and its new name. */
  field?: string;
  to?: string;
}
