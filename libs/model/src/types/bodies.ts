import type { JsonObject } from '@metaledger/json';
import type { ObjectBody } from '../fields/object-shape';
import type { ActionBody } from '../shared-shapes/action-shape';
import type { AppBody } from './app/app';
import type { BookBody } from './book/book';
import type { DashboardBody } from './dashboard/dashboard-shape';
import type { DatasetBody } from './dataset/dataset-shape';
import type { DatasourceBody } from './datasource/datasource-shape';
import type { FlowBody } from './flow/flow';
import type { ExtensionBody } from './object/object-extension';
import type { PageBody } from './page/page';
import type { PermissionBody } from './permission/permission-shape';
import type { ReportBody } from './report/report';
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
