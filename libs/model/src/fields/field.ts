import { z } from 'zod';
import { isObject } from '@metaledger/json';
import { anyValue, closed, maybe, text } from '../schema/shapes';
import { FIELD_TYPES, valueFlaw } from './field-values';

export const uniqueness = z.union([z.boolean(), z.enum(['global', 'organization'])]).optional();

const NEEDS_OPTIONS = new Set(['select', 'multiselect', 'radio', 'checkboxes']);
const DEFAULT_TOKENS = new Set<unknown>(['NOW()', 'current_user']);

export const optionSchema = closed({ label: text, value: anyValue }, 'color default description visibleWhen');

const summaryOperations = closed(
  { object: z.string(), field: z.string(), function: z.enum(['count', 'sum', 'min', 'max', 'avg']) },
  'relationshipField filter',
);

export const fieldSchema = closed(
  {
    type: z.enum(FIELD_TYPES, { error: 'Unknown field type' }),
    name: maybe.string,
    label: maybe.text,
    description: maybe.text,
    group: maybe.string,
    required: maybe.boolean,
    readonly: maybe.boolean,
    hidden: maybe.boolean,
    searchable: maybe.boolean,
    multiple: maybe.boolean,
    defaultValue: z.unknown().optional(),
    unique: uniqueness,
    maxLength: maybe.count,
    minLength: maybe.count,
    min: maybe.number,
    max: maybe.number,
    scale: maybe.count,
    precision: maybe.count,
    options: z.array(optionSchema).optional(),
    allowOwnOptions: maybe.boolean,
    reference: maybe.string,
    deleteBehavior: maybe.oneOf('set_null', 'cascade', 'restrict'),
    expression: maybe.expression,
    visibleWhen: maybe.expression,
    readonlyWhen: maybe.expression,
    requiredWhen: maybe.expression,
    summaryOperations: summaryOperations.optional(),
    autonumberFormat: maybe.string,
    renamedFrom: maybe.string,
  },
  `inlineEdit inlineTitle inlineColumns inlineAmountField relatedList relatedListTitle relatedListColumns
   relatedListFilter displayField descriptionField lookupColumns lookupFilters lookupPageSize dependsOn allowCreate
   referenceVia returnType currencyConfig trackHistory internal system sortable externalId format storage valueDomain
   rows useGrouping accept maxSize language step dimensions widget placeholder inlineHelpText requiredPermissions
   maskingRule ackPlaintextMasking`,
  (field, complain) => {
    const { type, defaultValue } = field;
    if ((type === 'lookup' || type === 'master_detail') && !field.reference) {
      complain('reference', `A ${type} field needs the name of the object that it refers to`);
    }
    if (type === 'master_detail' && field.deleteBehavior === 'set_null') {
      complain('deleteBehavior', 'A master_detail field cannot outlive its master: use cascade or restrict');
    }
    if (NEEDS_OPTIONS.has(type) && !field.options?.length) complain('options', `A ${type} field needs options`);
    else if (defaultValue !== undefined && defaultValue !== null && !isComputedDefault(defaultValue)) {
      const flaw = valueFlaw(field, defaultValue);
      if (flaw) complain('defaultValue', `The default of a ${type} field ${flaw.message}`);
    }
  },
);

export type Field = z.infer<typeof fieldSchema>;

/** A token or an expression, rather than the value itself. */
export const isComputedDefault = (value: unknown): boolean =>
  DEFAULT_TOKENS.has(value) || (isObject(value) && typeof value.dialect === 'string');

/** A rule is about few of an object's fields, and every save runs it, so the others are not even listed. */
export function fieldsWhere(
  fields: Readonly<Record<string, Field>>,
  matters: (field: Field, name: string) => boolean,
): [name: string, field: Field][] {
  const found: [string, Field][] = [];
  for (const name in fields) {
    const field = fields[name];
    if (field && matters(field, name)) found.push([name, field]);
  }
  return found;
}
