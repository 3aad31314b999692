import { z } from 'zod';
import { quote } from '@metaledger/json';
import { GRANULARITIES } from '../../queries/query';
import { closed, complainOfRepeats, itemShape, maybe, snake, text } from '../../schema/shapes';

export const granularity = maybe.oneOf(...GRANULARITIES);

export const dimensionSchema = closed({
  name: snake,
  field: z.string().min(1),
  label: maybe.text,
  type: maybe.oneOf('string', 'number', 'date', 'boolean', 'lookup'),
  dateGranularity: granularity,
  renamedFrom: maybe.string,
});

export const measureSchema = closed(
  {
    name: snake,
    label: maybe.text,
    aggregate: maybe.oneOf('count', 'sum', 'avg', 'min', 'max', 'count_distinct'),
    field: maybe.string,
    filter: maybe.object,
    renamedFrom: maybe.string,
    derived: closed({
      op: z.enum(['ratio', 'sum', 'difference', 'product']),
      of: z.array(z.string()).min(1),
    }).optional(),
  },
  'format currency',
  ({ aggregate, derived, field }, complain) => {
    if (!aggregate && !derived) complain('aggregate', 'A measure needs "aggregate" or "derived"');
    if (aggregate && aggregate !== 'count' && !field) complain('field', `The aggregate ${aggregate} needs a field`);
  },
);

export const datasetSchema = itemShape(
  {
    name: snake,
    label: text,
    object: z.string().min(1),
    include: maybe.strings,
    filter: maybe.object,
    dimensions: z.array(dimensionSchema),
    measures: z.array(measureSchema),
  },
  '',
  ({ measures }, complain) => {
    const names = measures.map(({ name }) => name);
    complainOfRepeats(names, (at) => `measures.${at}.name`, complain);
    measures.forEach(({ derived }, at) =>
      derived?.of.forEach((name, position) => {
        if (!names.includes(name))
          complain(`measures.${at}.derived.of.${position}`, `No measure ${quote(name)} is declared`);
      }),
    );
  },
);

export type DatasetBody = z.infer<typeof datasetSchema>;
export type Dimension = z.infer<typeof dimensionSchema>;
export type Measure = z.infer<typeof measureSchema>;
