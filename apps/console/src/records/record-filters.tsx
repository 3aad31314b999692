import type { ReactNode } from 'react';
import type { Json } from '../api/replies';
import { labelOf, objectIn, words } from '../format';
import { type Option, targetOf, useBody } from '../state/names';
import { setFilter, useRoute } from '../state/route';
import { useTypedValue } from '../state/use-debounced';
import { TextFilter } from '../ui/filters';
import { Select } from '../ui/inputs';
import { nameFieldsOf } from './record-names';
import { valueFromTyped, ValueInput } from './value-input';

const TESTS: Option[] = [
  ['$eq', 'is'],
  ['$ne', 'is not'],
  ['$icontains', 'contains'],
  ['$gte', 'is at least'],
  ['$lte', 'is at most'],
  ['$null', 'is empty'],
];

/** A formula is typed as what it gives, and a list is asked about one entry. */
function asOneValue(field: unknown): Json {
  const { type, returnType, ...rest } = objectIn(field);
  const kinds: Json = {
    formula: returnType ?? 'number',
    summary: 'number',
    multiselect: 'select',
    checkboxes: 'select',
    tags: 'text',
  };
  return { ...rest, type: kinds[String(type)] ?? type, multiple: false };
}

/** The query that the URL asks for. */
export function useAskedRecords(fields: Json): Json {
  const { q, sort, order, where, test = '$eq', value } = useRoute().params;
  // A lookup is shown by its record's name, so it is sorted by that.
  const lookup = objectIn(fields[sort ?? '']);
  const target = useBody('object', lookup.multiple === true ? undefined : targetOf(lookup));
  const name = target && nameFieldsOf(lookup, target).find((key) => key in objectIn(target.fields));
  const operand =
    test === '$null' ||
    (test === '$icontains' ? value : value && valueFromTyped(asOneValue(fields[where ?? '']), value));
  return {
    search: q,
    orderBy: sort && [{ field: name ? `${sort}.${name}` : sort, order: order ?? 'asc' }],
    where: where !== undefined && operand !== undefined ? { [where]: { [test]: operand } } : undefined,
  };
}

export function RecordFilters({ fields }: { fields: Json }): ReactNode {
  const { sort = '', order = 'asc', where = '', test = '$eq', value = '' } = useRoute().params;
  const [typed, setTyped] = useTypedValue(value, (text) => setFilter({ value: text }));
  const options = Object.entries(fields).map(([name, field]): Option => [
    name,
    labelOf(objectIn(field).label) ?? words(name),
  ]);
  return (
    <div className="filters" role="search">
      <TextFilter param="q" label="Search" />
      <Select
        label="Only where"
        options={[['', 'Any field'], ...options]}
        value={where}
        onChange={(chosen) => setFilter({ where: chosen, test: undefined, value: undefined })}
      />
      {where !== '' && (
        <Select label="Test" options={TESTS} value={test} onChange={(chosen) => setFilter({ test: chosen })} />
      )}
      {where !== '' && test !== '$null' && (
        <ValueInput
          key={where}
          label="Value"
          field={test === '$icontains' ? { type: 'text' } : asOneValue(fields[where])}
          value={typed}
          onChange={(text) => setTyped(String(text))}
        />
      )}
      <Select
        label="Sort by"
        options={[['', 'Nothing'], ...options]}
        value={sort}
        onChange={(chosen) => setFilter({ sort: chosen })}
      />
      {sort !== '' && (
        <Select
          label="Order"
          options={[
            ['asc', 'Smallest first'],
            ['desc', 'Largest first'],
          ]}
          value={order}
          onChange={(chosen) => setFilter({ order: chosen })}
        />
      )}
    </div>
  );
}
