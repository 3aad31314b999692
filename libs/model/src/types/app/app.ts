import { z } from 'zod';
import { valueAt } from '@metaledger/json';
import { condition } from '../../formulas/expressions';
import { filter } from '../../references/filters';
import { actionName, capabilityNames, item, objectName, viewName } from '../../references/names';
import { all, choose, each, guess, keys, ofObjectAt, type Reader, warning } from '../../references/reader';
import type { MetadataType } from '../../schema/metadata-type';
import { closed, itemShape, maybe, snake, text } from '../../schema/shapes';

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

const target = (type: string): Reader => warning(item(type, 'nav-target-unresolved'));

const navigationReferences: Reader = each(
  all(
    // An item that requires an object is hidden while that object is missing.
    choose((value) => (valueAt(value, 'requiresObject') ? guess(OBJECTS) : OBJECTS)),
    ofObjectAt(
      'objectName',
      keys({
        dashboardName: target('dashboard'),
        pageName: target('page'),
        reportName: target('report'),
        viewName,
        filters: warning(filter),
        runAction: actionName,
        actionDef: keys({ actionName }),
        visible: condition,
        requiredPermissions: capabilityNames,
        children: choose(() => navigationReferences),
      }),
    ),
  ),
);
const OBJECTS = keys({ 'objectName requiresObject': objectName });

export const appType: MetadataType<AppBody> = {
  name: 'app',
  schema: appSchema,
  perOrganization: true,
  references: keys({
    navigation: navigationReferences,
    areas: each(keys({ navigation: navigationReferences })),
    defaultAgent: guess(item('agent')),
    requiredPermissions: capabilityNames,
  }),
};
