import { z } from 'zod';
import { type JsonObject, nameAt, valueAt } from '@metaledger/json';
import { objectName } from '../../references/names';
import {
  all,
  choose,
  each,
  keys,
  listed,
  ofObjectAt,
  type Reader,
  readReferences,
  within,
} from '../../references/reader';
import type { MetadataType } from '../../schema/metadata-type';
import { maybe, open } from '../../schema/shapes';
import { formConfig, type FormConfig, formKeys } from '../../shared-shapes/form-config';
import { checkList, listConfig, type ListConfig, listKeys } from '../../shared-shapes/list-config';
import { containerObject, containerSchema, expandContainer, isContainer, type ViewContainer } from './view-container';
import { formReferences, listReferences } from './view-references';

const envelope = {
  name: z.string(),
  object: z.string().min(1),
  viewKind: z.enum(['list', 'form']),
  label: maybe.text,
  isDefault: maybe.boolean,
  order: maybe.number,
  scope: maybe.oneOf('package', 'shared', 'personal'),
  hidden: maybe.boolean,
};

const listItem = open({ ...envelope, config: listConfig });
const formItem = open({ ...envelope, config: formConfig });
const flatList = open({ ...listKeys, ...envelope }, checkList);
const flatForm = open({ ...formKeys, ...envelope });
const viewSchema = z.union([listItem, formItem, flatList, flatForm, containerSchema]);

export type ViewBody = z.infer<typeof viewSchema>;

export const viewType: MetadataType<ViewBody> = {
  name: 'view',
  schema: viewSchema,
  perOrganization: true,
  impliedName: (view) => (isContainer(view) ? containerObject(view) : undefined),

  schemaFor(view) {
    // A flat view that forgot its `viewKind` must not pass as an empty container.
    if (view.viewKind === undefined && view.config === undefined && !view.columns && !view.sections)
      return containerSchema;
    const isForm = view.viewKind === 'form' || (view.viewKind === undefined && view.sections !== undefined);
    if (view.config !== undefined) return isForm ? formItem : listItem;
    return isForm ? flatForm : view.columns ? flatList : listItem;
  },

  entries: (view) => (isContainer(view) ? expandContainer(view) : undefined),

  surface: (view) => (isContainer(view) ? [...expandContainer(view).keys()] : true),
  references: choose((view) => (isContainer(view as JsonObject) ? containerReferences : itemReferences)),
};

const itemReferences = ofObjectAt(
  'object',
  choose((view) => {
    const shown = nameAt(view, 'viewKind') === 'list' ? listReferences : formReferences;
    return all(keys({ object: objectName }), valueAt(view, 'config') === undefined ? shown : keys({ config: shown }));
  }),
);

const containerKeys = keys({
  list: listReferences,
  form: formReferences,
  listViews: each(listReferences),
  formViews: each(formReferences),
});

const containerReferences: Reader = (place) => {
  const container = place.value as ViewContainer;
  const object = containerObject(container) ?? container.name;
  const { references, flaws } = readReferences(within({ object }, containerKeys), container);
  if (containerObject(container) !== undefined || references.some(({ target }) => target.name === object))
    objectName({ ...place, value: object, path: pathOfObject(container, object) });
  listed(() => references)(place);
  for (const flaw of flaws) place.found.flaws.push(flaw);
};

function pathOfObject(container: ViewContainer, object: string): string {
  if (container.object !== undefined) return 'object';
  const named = (key: 'listViews' | 'formViews'): [string, ListConfig | FormConfig][] =>
    Object.entries<ListConfig | FormConfig>(container[key] ?? {}).map(([name, config]) => [`${key}.${name}`, config]);
  const configs = [
    ['list', container.list] as const,
    ['form', container.form] as const,
    ...named('listViews'),
    ...named('formViews'),
  ];
  const [path] = configs.find(([, config]) => config?.data?.object === object) ?? [];
  return path ? `${path}.data.object` : 'name';
}
