import { z } from 'zod';
import { quote } from '../item-ref';
import type { MetadataType, Reference } from '../schema/metadata-type';
import { each, eachFilterKey, toField, toObject } from '../schema/references';
import { closed, complainOfRepeats, itemShape, maybe, snake, text } from '../schema/shapes';

export const granularity = maybe.oneOf('day', 'week', 'month', 'quarter', 'year');

const dimension = closed({
  name: snake,
  field: z.string().min(1),
  label: maybe.text,
  type: maybe.oneOf('string', 'number', 'date', 'boolean', 'lookup'),
  dateGranularity: granularity,
});

const measure = closed(
  {
    name: snake,
    label: maybe.text,
    aggregate: maybe.oneOf('count', 'sum', 'avg', 'min', 'max', 'count_distinct'),
    field: maybe.string,
    filter: maybe.object,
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

const datasetSchema = itemShape(
  {
    name: snake,
    label: text,
    object: z.string().min(1),
    include: maybe.strings,
    filter: maybe.object,
    dimensions: z.array(dimension),
    measures: z.array(measure),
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

export const datasetObjectTopic = (dataset: string): string => `object-of:${dataset}`;

const namesOf = (members: readonly { name: string }[]): string[] => members.map(({ name }) => name);

export const datasetType: MetadataType<DatasetBody> = {
  name: 'dataset',
  schema: datasetSchema,
  perOrganization: true,

  references(dataset) {
    const field = (name: string | undefined, path: string): Reference[] =>
      toField(dataset.object, name, path, 'dataset-field-unknown');
    return [
      ...toObject(dataset.object, 'object').map((base) => ({ ...base, relays: datasetObjectTopic(dataset.name) })),
      ...each(dataset.include, 'include', field),
      ...eachFilterKey(dataset.filter, 'filter', field),
      ...each(dataset.dimensions, 'dimensions', (entry, path) => field(entry.field, `${path}.field`)),
      ...each(dataset.measures, 'measures', (entry, path) => [
        ...field(entry.field, `${path}.field`),
        ...eachFilterKey(entry.filter, `${path}.filter`, field),
      ]),
    ];
  },

  surface: (dataset) => [dataset.object, namesOf(dataset.dimensions), namesOf(dataset.measures)],

  lacks(dataset, need, probe) {
    if (need.kind === 'field') return probe('object', dataset.object, need);
    const names = namesOf(need.kind === 'measure' ? dataset.measures : dataset.dimensions);
    if (names.includes(need.name)) return undefined;
    return {
      target: `${dataset.name}.${need.name}`,
      message: `Dataset ${quote(dataset.name)} has no ${need.kind} ${quote(need.name)}.`,
      hint: `Name a ${need.kind} that the dataset declares, or declare it there.`,
      misspelling: { name: need.name, among: () => names },
    };
  },
};
