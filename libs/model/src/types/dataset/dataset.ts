import { nameAt, quote } from '@metaledger/json';
import { objectLacks } from '../../fields/field-needs';
import { objectNamed } from '../../fields/field-paths';
import { runFilterOn } from '../../references/filters';
import { fieldName, refer } from '../../references/names';
import { all, child, each, keys, ofObjectAt, type Reader, within } from '../../references/reader';
import { datasetObjectTopic } from '../../references/reference';
import type { MetadataType } from '../../schema/metadata-type';
import { crossesDatasources } from './dataset-crosses-datasources';
import { measureOfNumbers, measuresInCircle } from './dataset-measure-invalid';
import { dimensionRuns, filterRuns, measureRuns, inputsInvalid } from './dataset-not-runnable';
import { type DatasetBody, datasetSchema } from './dataset-shape';

const namesOf = (members: readonly { name: string }[]): string[] => members.map(({ name }) => name);

const baseObject: Reader = (place) => {
  const [name, relays] = [place.setting.object, datasetObjectTopic(nameAt(place.value, 'name') ?? '')];
  if (name !== undefined)
    refer(child(place, 'object', name), { rule: 'object-reference-unknown', target: { type: 'object', name }, relays });
};

const joinedField = all(fieldName, crossesDatasources(false));

export const datasetType: MetadataType<DatasetBody> = {
  name: 'dataset',
  schema: datasetSchema,
  perOrganization: true,
  parts: ['measure', 'dimension'],

  inspect: (dataset) => [...measuresInCircle(dataset), ...inputsInvalid(dataset)],
  references: within(
    { rule: 'dataset-field-unknown' },
    ofObjectAt(
      'object',
      all(
        baseObject,
        keys({
          include: each(all(fieldName, crossesDatasources(true))),
          filter: all(runFilterOn(joinedField), filterRuns),
          dimensions: each(all(keys({ field: joinedField }), dimensionRuns)),
          measures: each(
            all(keys({ field: joinedField, filter: runFilterOn(joinedField) }), measureOfNumbers, measureRuns),
          ),
        }),
      ),
    ),
  ),
  surface: (dataset) => [
    dataset.object,
    dataset.dimensions.map(({ name, field }) => [name, field]),
    namesOf(dataset.measures),
  ],

  lacks(dataset, need, resolve) {
    const { kind, name } = need;
    const isDimension = kind === 'filterable' && namesOf(dataset.dimensions).includes(name);
    if (kind !== 'dimension' && kind !== 'measure' && kind !== 'member')
      return isDimension ? undefined : objectLacks(objectNamed(resolve, dataset.object), need, resolve);
    const names = namesOf([
      ...(kind === 'measure' ? [] : dataset.dimensions),
      ...(kind === 'dimension' ? [] : dataset.measures),
    ]);
    const what = kind === 'member' ? 'dimension or measure' : kind;
    if (names.includes(need.name)) return undefined;
    return {
      target: `${dataset.name}.${need.name}`,
      message: `Dataset ${quote(dataset.name)} has no ${what} ${quote(need.name)}.`,
      hint: `Name a ${what} that the dataset declares, or declare it there.`,
      misspelling: { name: need.name, among: () => names },
    };
  },
};
