import type { ReactNode } from 'react';
import { fromLocalInput, toLocalInput, words } from '../format';
import { usePackages, useTypes } from '../state/lookups';
import { setFilter, useRoute } from '../state/route';
import { useScope } from '../state/scope';
import { useTypedValue } from '../state/use-debounced';
import type { Option } from '../state/names';
import { Input, Select } from './inputs';

export function TextFilter({
  param,
  label,
  placeholder,
}: {
  param: string;
  label: string;
  placeholder?: string;
}): ReactNode {
  const [text, setText] = useTypedValue(useRoute().params[param] ?? '', (value) => setFilter({ [param]: value }));
  return <Input type="search" label={label} placeholder={placeholder} value={text} onChange={setText} />;
}

export function SelectFilter({
  param,
  label,
  options,
}: {
  param: string;
  label: string;
  options: Option[];
}): ReactNode {
  const value = useRoute().params[param] ?? '';
  return (
    <Select
      label={label}
      value={value}
      options={[['', 'Any'], ...options]}
      onChange={(chosen) => setFilter({ [param]: chosen })}
    />
  );
}

export function PackageFilter(): ReactNode {
  const options = usePackages().map(({ manifest: { id, name } }): Option => [id, name]);
  return <SelectFilter param="package" label="Package" options={options} />;
}

export function TimeFilter({ param, label }: { param: string; label: string }): ReactNode {
  const value = toLocalInput(useRoute().params[param]).slice(0, 16);
  return (
    <Input
      type="datetime-local"
      label={label}
      value={value}
      onChange={(text) => setFilter({ [param]: fromLocalInput(text, param === 'until' ? 60_000 : 1) })}
    />
  );
}

export function TypeFilter(): ReactNode {
  const { may } = useScope();
  const options = (useTypes().data?.entries ?? [])
    .filter(({ type }) => type !== 'datasource' || may('read-datasources'))
    .map(({ type }): Option => [type, words(type)]);
  return <SelectFilter param="type" label="Type" options={options} />;
}
