import { AccessController } from './access.controller';
import { BundlesController } from './bundles.controller';
import { DatasourcesController } from './datasources.controller';
import { ExternalTablesController } from './external-tables.controller';
import { ItemCommandsController } from './item-commands.controller';
import { ItemsController } from './items.controller';
import { LogController } from './log.controller';
import { PackageCommitsController } from './package-commits.controller';
import { PackagesController } from './packages.controller';
import { RecordsController } from './records.controller';

export const CONTROLLERS = [
  ItemsController,
  ItemCommandsController,
  PackagesController,
  PackageCommitsController,
  BundlesController,
  DatasourcesController,
  ExternalTablesController,
  RecordsController,
  LogController,
  AccessController,
];
