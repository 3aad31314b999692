import type * as Bodies from '@metaledger/model';

/** Helpers for definition files in TypeScript. Each returns what it is given, and lets the editor check it. */

/** The name may come from the file's. */
type Named<Body> = { [Key in keyof Body as Exclude<Key, 'name'>]: Body[Key] } & { name?: string };
type Define<Body> = <Given extends Body>(body: Given) => Given;

const define = <Given>(body: Given): Given => body;

export const defineObject: Define<Named<Bodies.ObjectBody>> = define;
export const defineObjectExtension: Define<Bodies.ExtensionBody> = define;
export const defineDatasource: Define<Named<Bodies.DatasourceBody>> = define;
export const defineDataset: Define<Named<Bodies.DatasetBody>> = define;
export const defineDashboard: Define<Named<Bodies.DashboardBody>> = define;
export const defineView: Define<Named<Bodies.ViewBody>> = define;
export const definePage: Define<Named<Bodies.PageBody>> = define;
export const defineReport: Define<Named<Bodies.ReportBody>> = define;
export const defineApp: Define<Named<Bodies.AppBody>> = define;
export const definePermission: Define<Named<Bodies.PermissionBody>> = define;
export const defineBook: Define<Named<Bodies.BookBody>> = define;
export const defineAction: Define<Named<Bodies.ActionBody>> = define;
export const defineFlow: Define<Named<Bodies.FlowBody>> = define;
