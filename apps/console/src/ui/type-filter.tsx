import type { ReactNode } from 'react';
import { words } from '../format';
import { useTypes } from '../state/lookups';
import { useScope } from '../state/scope';
import { type Option, SelectFilter } from './inputs';

export function TypeFilter(): ReactNode {
  const { may } = useScope();
  const options = (useTypes().data?.entries ?? [])
    .filter(({ type }) => type !== 'datasource' || may('read-datasources'))
    .map(({ type }): Option => [type, words(type)]);
  return <SelectFilter param="type" label="Type" options={options} />;
}
