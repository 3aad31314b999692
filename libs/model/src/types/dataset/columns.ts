import { nameAt, own } from '@metaledger/json';
import type { Field } from '../../fields/field';
import { valueKindOf } from '../../fields/field-values';
import { Rows } from '../../queries/planner';
import { fieldLike, type Granularity } from '../../queries/query';
import { labelOf } from '../../schema/labels';
import type { Measure } from './dataset-shape';
import type { Grouping } from './dimensions';
import { Question } from './question';
import { COMPARED, memberNamed } from './selection';

/** What a column of figures is, for whoever shows it. */
export interface FigureColumn {
  name: string;
  role: 'dimension' | 'measure';
  type: 'string' | 'number' | 'boolean' | 'time';
  label?: string;
  granularity?: Granularity;
  format?: string;
  currency?: string;
  /** Whether 1 is the whole, or one percent of it. */
  percentScale?: 'fraction' | 'whole';
  /** The aggregate of a measure that has no label. */
  builtinAggregate?: Measure['aggregate'];
}

const TYPES = { number: 'number', boolean: 'boolean', date: 'time', datetime: 'time', time: 'time' } as const;

const typeOf = (field: Field): FigureColumn['type'] => own(TYPES, valueKindOf(field)) ?? 'string';

export function columnsOf(question: Question, groupings: readonly Grouping[], rows: Rows): FigureColumn[] {
  const { dataset, selection, periods } = question;
  const measures = [...new Set(selection.measures)].map((name) =>
    measureColumn(memberNamed(dataset, 'measure', dataset.measures, name), rows),
  );
  return [
    ...groupings.map(({ dimension: { name, label }, field, unit }): FigureColumn => ({
      name,
      role: 'dimension',
      type: typeOf(field),
      label: labelOf(label),
      granularity: unit,
    })),
    ...measures,
    ...(periods.earlier ? measures.map((column) => ({ ...column, name: column.name + COMPARED })) : []),
  ];
}

function measureColumn(measure: Measure, rows: Rows): FigureColumn {
  const { name, label, derived, field: path } = measure;
  const aggregate = derived ? undefined : measure.aggregate;
  const field =
    path !== undefined && aggregate && !aggregate.startsWith('count') ? fieldLike(rows.valueAt(path)) : undefined;
  const percentScale = field?.type === 'percent' ? ((field.max ?? 1) > 1 ? 'whole' : 'fraction') : undefined;
  return {
    name,
    role: 'measure',
    type: field ? typeOf(field) : 'number',
    label: labelOf(label),
    format: nameAt(measure, 'format'),
    currency: nameAt(measure, 'currency') ?? nameAt(field, 'currencyConfig.defaultCurrency'),
    percentScale: derived?.op === 'ratio' ? 'fraction' : percentScale,
    builtinAggregate: label === undefined ? aggregate : undefined,
  };
}
