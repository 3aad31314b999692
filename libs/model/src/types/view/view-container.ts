import { z } from 'zod';
import { isObject, type JsonObject, sameJson } from '@metaledger/json';
import { itemShape, maybe } from '../../schema/shapes';
import { formConfig, type FormConfig } from '../../shared-shapes/form-config';
import { listConfig, type ListConfig } from '../../shared-shapes/list-config';

const ENTRY_KEY = /^[\w-]{1,128}$/;
const NOT_A_KEY = 'Expected letters, digits, _ and -, since it becomes part of a name';
const entryKey = z.string().regex(ENTRY_KEY, NOT_A_KEY);

export const containerSchema = itemShape(
  {
    name: z.string(),
    label: maybe.text,
    object: maybe.string,
    list: listConfig.optional(),
    form: formConfig.optional(),
    listViews: z.record(entryKey, listConfig).optional(),
    formViews: z.record(entryKey, formConfig).optional(),
  },
  '',
  (container, complain) => {
    for (const key of ['list', 'form'] as const)
      if (!ENTRY_KEY.test(container[key]?.name ?? key)) complain(`${key}.name`, NOT_A_KEY);
  },
);

export type ViewContainer = z.infer<typeof containerSchema>;

export const isContainer = (view: JsonObject): view is ViewContainer =>
  view.viewKind === undefined && view.config === undefined;

/** The object that a container says it is about. It may be asked before the shape is checked. */
export function containerObject(view: JsonObject): string | undefined {
  const named = (map: unknown): unknown[] => (isObject(map) ? Object.values(map) : []);
  const configs = [view.list, view.form, ...named(view.listViews), ...named(view.formViews)];
  const objects = configs.map((config) => (isObject(config) && isObject(config.data) ? config.data.object : undefined));
  return [view.object, ...objects].find((name) => typeof name === 'string');
}

export function expandContainer(container: ViewContainer): Map<string, JsonObject> {
  const object = containerObject(container) ?? container.name;
  const entries = new Map<string, JsonObject>();

  const addKind = (
    viewKind: string,
    named: Record<string, ListConfig | FormConfig> = {},
    main: ListConfig | FormConfig | undefined,
    mainKey: string,
  ): void => {
    const configs = Object.entries(named);
    let preferred = configs.findIndex(([, config]) => sameJson(config, main));
    if (main && preferred < 0) preferred = configs.push([main.name ?? mainKey, main]) - 1;
    configs.forEach(([key, config], at) => {
      let name = `${object}.${key}`;
      for (let copy = 2; entries.has(name); copy++) name = `${object}.${key}_${copy}`;
      const label = config.label === undefined ? {} : { label: config.label };
      entries.set(name, {
        name,
        object,
        viewKind,
        ...label,
        config,
        isDefault: at === Math.max(preferred, 0),
        order: entries.size,
      });
    });
  };

  addKind('list', container.listViews, container.list, 'default');
  addKind('form', container.formViews, container.form, 'form');
  return entries;
}
