import type { ReactNode } from 'react';
import { api } from '@metaledger/client';
import type { Json } from '../api/replies';
import { labelOf, objectIn, objectsIn, textIn, words } from '../format';
import { setFilter, useRoute } from '../state/route';
import { useScope } from '../state/scope';
import { useTypedValue } from '../state/use-debounced';
import { useReply } from '../state/use-reply';
import { type Option, useBody } from '../state/names';
import { Input, Select } from '../ui/inputs';

export const RANGES = [
  ...['today', 'yesterday'],
  ...['week', 'month', 'quarter', 'year'].flatMap((period) => [`this_${period}`, `last_${period}`]),
  ...[7, 30, 90].map((days) => `last_${days}_days`),
];

const MOST_OPTIONS = 500;
const RANGE = 'range';

const nameOf = (filter: Json): string => textIn(filter.name) ?? textIn(filter.field) ?? '';

/** A choice is kept in the URL as JSON, since null clears a filter that has a default. */
function choiceIn(text: string | undefined): unknown {
  try {
    return text && JSON.parse(text);
  } catch {
    return text;
  }
}

const choose = (param: string, value: unknown): void => setFilter({ [param]: JSON.stringify(value) });

/** What the viewer has chosen, as the dashboard's query takes it. */
export function useChoices(dashboard: Json): { filters: Json; dateRange?: string } {
  const { params } = useRoute();
  const names = objectsIn(dashboard.globalFilters).map(nameOf);
  return {
    filters: Object.fromEntries(names.map((name) => [name, choiceIn(params[`filter.${name}`])])),
    dateRange: dashboard.dateRange === undefined ? undefined : (choiceIn(params[RANGE]) as string),
  };
}

export function DashboardFilters({ dashboard }: { dashboard: Json }): ReactNode {
  const { filters, dateRange } = useChoices(dashboard);
  const { defaultRange, allowCustomRange } = objectIn(dashboard.dateRange);
  return (
    <>
      {dashboard.dateRange !== undefined && (
        <RangeControl
          label="Period"
          value={dateRange ?? defaultRange}
          allowsDates={allowCustomRange !== false}
          onChange={(range) => choose(RANGE, range)}
        />
      )}
      {objectsIn(dashboard.globalFilters).map((filter, at) => {
        const name = nameOf(filter);
        const control = {
          label: labelOf(filter.label) ?? words(name),
          value: filters[name] === undefined ? filter.defaultValue : filters[name],
          onChange: (value: unknown) => choose(`filter.${name}`, value),
        };
        if (filter.type === 'date') return <RangeControl key={at} {...control} allowsDates />;
        if (isChoice(filter))
          return <OptionControl key={at} {...control} filter={filter} dataset={datasetFor(filter, dashboard)} />;
        return <TextControl key={at} {...control} isNumber={filter.type === 'number'} />;
      })}
    </>
  );
}

const isChoice = ({ options, optionsFrom, type }: Json): boolean =>
  (options ?? optionsFrom) !== undefined || type === 'select' || type === 'lookup';

/** That of the first widget which the filter is for. */
function datasetFor({ targetWidgets }: Json, dashboard: Json): string | undefined {
  const isFor = ({ id }: Json): boolean => !Array.isArray(targetWidgets) || targetWidgets.includes(id);
  return textIn(objectsIn(dashboard.widgets).find(isFor)?.dataset);
}

interface Control {
  label: string;
  value: unknown;
  onChange: (value: unknown) => void;
}

function RangeControl({ label, value, allowsDates, onChange }: Control & { allowsDates: boolean }): ReactNode {
  const name = textIn(value ?? 'all') ?? 'custom';
  const [from, to] = (Array.isArray(value) ? [value[0], value.at(-1)] : [objectIn(value).from, objectIn(value).to]).map(
    (end) => textIn(end) ?? '',
  );
  const options = [...RANGES, ...(allowsDates ? ['custom'] : [])].map((one): Option => [one, words(one)]);
  return (
    <>
      <Select
        label={label}
        value={name}
        options={[['all', 'All time'], ...options]}
        onChange={(chosen) => onChange(chosen === 'custom' ? {} : chosen)}
      />
      {name === 'custom' && (
        <>
          <DayControl label={`${label} from`} value={from} onChange={(day) => onChange({ from: day, to })} />
          <DayControl label={`${label} to`} value={to} onChange={(day) => onChange({ from, to: day })} />
        </>
      )}
    </>
  );
}

function DayControl({ label, value, onChange }: Control): ReactNode {
  const [text, setText] = useTypedValue(textIn(value) ?? '', onChange);
  return <Input type="date" label={label} value={text} onChange={setText} />;
}

function TextControl({ label, value, isNumber, onChange }: Control & { isNumber: boolean }): ReactNode {
  const shown = textIn(value ?? '') ?? JSON.stringify(value);
  const [text, setText] = useTypedValue(shown, (typed) => onChange(isNumber && typed !== '' ? Number(typed) : typed));
  return <Input type={isNumber ? 'number' : 'search'} label={label} value={text} onChange={setText} />;
}

/** A filter that lists no options offers the values that its field has in the records. */
function OptionControl({
  label,
  value = null,
  filter,
  dataset,
  onChange,
}: Control & { filter: Json; dataset?: string }): ReactNode {
  const { change } = useScope();
  const own = useBody('dataset', (filter.options ?? filter.optionsFrom) ? undefined : dataset);
  const field = objectsIn(own?.dimensions).find(({ name }) => name === filter.field)?.field ?? filter.field;
  const source = own ? { object: own.object, valueField: field, labelField: field } : filter.optionsFrom;
  const { object, valueField, labelField, filter: only } = objectIn(source);
  const dimensions = [
    { name: 'label', field: labelField },
    { name: 'value', field: valueField },
  ];
  const body = {
    dataset: { object, filter: only, dimensions, measures: [{ name: 'records', aggregate: 'count' }] },
    selection: { measures: ['records'], dimensions: ['label', 'value'], limit: MOST_OPTIONS },
  };
  const { data, error } = useReply(
    object !== undefined && api.post('/analytics/dataset/query', { query: { change }, body }),
  );
  const found = data?.rows.map((row, at) => ({ label: row.label, value: data.drillRawRows[at]?.value ?? null })) ?? [];
  const options = new Map(
    [{ value: null, label: 'Any' }, ...objectsIn(filter.options), ...found.filter((one) => one.value !== null)].map(
      (one): Option => [JSON.stringify(one.value), labelOf(one.label) ?? JSON.stringify(one.label ?? one.value)],
    ),
  );
  return (
    <Select
      label={label}
      hint={error?.message}
      value={JSON.stringify(value)}
      options={[...options]}
      onChange={(chosen) => onChange(choiceIn(chosen))}
    />
  );
}
