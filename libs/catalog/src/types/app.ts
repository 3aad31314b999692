import { z } from 'zod';
import type { MetadataType, Reference } from '../schema/metadata-type';
import { each, toItem, toObject } from '../schema/references';
import { closed, itemShape, maybe, snake, text } from '../schema/shapes';

const NAVIGATION_NEEDS = {
  object: 'objectName',
  dashboard: 'dashboardName',
  page: 'pageName',
  report: 'reportName',
  url: 'url',
  action: 'actionDef',
  component: 'componentRef',
  group: 'children',
  separator: 'type',
} as const;

export interface NavigationItem {
  [key: string]: unknown;
  type: keyof typeof NAVIGATION_NEEDS;
  objectName?: string;
  dashboardName?: string;
  pageName?: string;
  reportName?: string;
  children?: NavigationItem[];
}

const navigation: z.ZodType<NavigationItem[], NavigationItem[]> = z.lazy(() => z.array(navigationItem));

const navigationItem = closed(
  {
    type: z.enum(Object.keys(NAVIGATION_NEEDS) as NavigationItem['type'][]),
    id: snake.optional(),
    label: maybe.text,
    objectName: maybe.string,
    dashboardName: maybe.string,
    pageName: maybe.string,
    reportName: maybe.string,
    url: maybe.string,
    children: navigation.optional(),
  },
  `icon order badge badgeVariant visible requiredPermissions requiresObject requiresService viewName recordId recordMode
   filters runAction params target actionDef componentRef expanded`,
  (item, complain) => {
    if (item.type === 'separator') return;
    for (const key of ['id', 'label', NAVIGATION_NEEDS[item.type]]) {
      if (item[key] === undefined) complain(key, `A navigation item of type ${item.type} needs "${key}"`);
    }
  },
);

const appSchema = itemShape(
  {
    name: snake,
    label: text,
    branding: closed({}, 'primaryColor accentColor logo favicon').optional(),
    active: maybe.boolean,
    isDefault: maybe.boolean,
    hidden: maybe.boolean,
    navigation: navigation.optional(),
    areas: z.array(closed({ id: z.string(), label: text, navigation }, 'icon description')).optional(),
  },
  'icon _unpublished contextSelectors requiredPermissions defaultAgent',
);

export type AppBody = z.infer<typeof appSchema>;

const navigationReferences = (items: NavigationItem[] | undefined, path: string): Reference[] =>
  each(items, path, (item, at) => [
    ...(item.requiresObject ? [] : toObject(item.objectName, `${at}.objectName`)),
    ...(['dashboard', 'page', 'report'] as const).flatMap((type) =>
      toItem(type, item[`${type}Name`], `${at}.${type}Name`, 'nav-target-unresolved', 'warning'),
    ),
    ...navigationReferences(item.children, `${at}.children`),
  ]);

export const appType: MetadataType<AppBody> = {
  name: 'app',
  schema: appSchema,
  perOrganization: true,
  references: (app) => [
    ...navigationReferences(app.navigation, 'navigation'),
    ...each(app.areas, 'areas', (area, path) => navigationReferences(area.navigation, `${path}.navigation`)),
  ],
};
