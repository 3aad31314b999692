import { z } from 'zod';
import type { MetadataType, Reference } from '../../schema/metadata-type';
import { eachEntry, toObject } from '../../schema/references';
import { maybe, open } from '../../schema/shapes';
import { formConfig, type FormConfig, formKeys, formReferences } from './form-config';
import { checkList, listConfig, type ListConfig, listKeys, listReferences } from './list-config';
import { containerObject, containerSchema, expandContainer, isContainer, type ViewContainer } from './view-container';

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

  schemaFor(view) {
    // A flat view that forgot its `viewKind` must not pass as an empty container.
    if (view.viewKind === undefined && view.config === undefined && !view.columns && !view.sections)
      return containerSchema;
    const isForm = view.viewKind === 'form' || (view.viewKind === undefined && view.sections !== undefined);
    if (view.config !== undefined) return isForm ? formItem : listItem;
    return isForm ? flatForm : view.columns ? flatList : listItem;
  },

  entries: (view) => (isContainer(view) ? expandContainer(view) : undefined),

  references(view) {
    if (isContainer(view)) return containerReferences(view);
    const { object, viewKind, config } = view as z.infer<typeof listItem | typeof flatForm>;
    const [shown, path] = config ? [config, 'config'] : [view, ''];
    const inside =
      viewKind === 'list'
        ? listReferences(shown as ListConfig, object, path)
        : formReferences(shown as FormConfig, object, path);
    return [...toObject(object, 'object'), ...inside];
  },
};

function containerReferences(container: ViewContainer): Reference[] {
  const object = containerObject(container) ?? container.name;
  const inside = [
    ...(container.list ? listReferences(container.list, object, 'list') : []),
    ...(container.form ? formReferences(container.form, object, 'form') : []),
    ...eachEntry(container.listViews, 'listViews', (list, path) => listReferences(list, object, path)),
    ...eachEntry(container.formViews, 'formViews', (form, path) => formReferences(form, object, path)),
  ];
  const isAboutObject = containerObject(container) !== undefined || inside.some(({ target }) => target.name === object);
  return [...(isAboutObject ? toObject(object, pathOfObject(container, object)) : []), ...inside];
}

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
