import { words } from '@metaledger/json';

const NAMED_TYPES =
  'object dataset dashboard view page app action flow permission position capability connector doc agent skill tool email_template';

/** The rules that a change to a body can meet, and so a policy can name. */
export const RULE_NAMES: readonly string[] = [
  ...words(NAMED_TYPES).map((type) => `${type}-reference-unknown`),
  ...words(`
    shape references-unreadable key-misspelt key-unknown section-ignored destructive-change values-hidden
    not-rewritten used-by-draft name-replaced package-older package-dependency-missing
    out-of-reach metadata-only quota-exceeded label-ignored copy-kept 
    secret-suspected secret-inline secret-detached secret-missing
    datasource-unknown external-on-managed datasource-path-outside table-reserved driver-unavailable schema-not-allowed
    expression-invalid expression-field-unknown expression-not-run formula-cycle summary-invalid validation-invalid
    placeholder-unknown autonumber-invalid seed-invalid
    options-closed not-reverted tenancy-invalid owner-field unique-concealed
    default-out-of-bounds too-many-fields dataset-measure-invalid dataset-crosses-datasources dataset-not-runnable
    field-reference-unknown option-unknown object-field-ref-unknown dataset-field-unknown
    widget-dataset-unknown widget-dimension-unknown widget-measure-unknown widget-filter-field-unknown
    dashboard-filter-field-unknown chart-dataset-unknown chart-dimension-unknown chart-measure-unknown
    chart-member-unknown chart-filter-field-unknown list-view-field-unknown form-field-unknown view-page-unresolved
    page-field-unknown action-field-unknown action-flow-unknown nav-target-unresolved
    flow-field-unknown flow-edge-unknown flow-trigger-unknown-object
    access-rule-invalid needs-hierarchy master-missing
    security-fls-unknown-field security-book-audience-unknown-set`),
];
