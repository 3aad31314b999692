import type { JsonObject } from '../json/json';
import type { ActionBody } from './action-shape';
import type { AppBody } from './app';
import type { BookBody } from './book';
import type { DashboardBody } from './dashboard';
import type { DatasetBody } from './dataset-shape';
import type { DatasourceBody } from './datasource/datasource-shape';
import type { FlowBody } from './flow';
import type { ExtensionBody } from './object-extension';
import type { ObjectBody } from './object/object-shape';
import type { PageBody } from './page';
import type { PermissionBody } from './permission';
import type { ReportBody } from './report';
import type { ViewBody } from './view/view';

interface Bodies {
  action: ActionBody;
  app: AppBody;
  book: BookBody;
  dashboard: DashboardBody;
  dataset: DatasetBody;
  datasource: DatasourceBody;
  flow: FlowBody;
  object: ObjectBody;
  object_extension: ExtensionBody;
  page: PageBody;
  permission: PermissionBody;
  report: ReportBody;
  view: ViewBody;
}

/** The body of a served item, which has a few keys more than the one that was saved. */
export type BodyOf<Type extends string> = Type extends keyof Bodies ? Bodies[Type] & JsonObject : JsonObject;
