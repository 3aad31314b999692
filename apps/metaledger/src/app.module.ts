import { type DynamicModule, Module, type OnApplicationShutdown, type Provider } from '@nestjs/common';
import { AccessModule } from '@metaledger/access';
import { AgentsModule } from '@metaledger/agents';
import { AnalyticsModule } from '@metaledger/analytics';
import { AuditModule } from '@metaledger/audit';
import { BundlesModule } from '@metaledger/bundles';
import { ChangesModule } from '@metaledger/changes';
import { DatasourcesModule } from '@metaledger/datasources';
import { LedgerModule } from '@metaledger/ledger';
import { MetadataModule } from '@metaledger/metadata';
import { OrganizationsModule } from '@metaledger/organizations';
import { PackagesModule } from '@metaledger/packages';
import { PermissionsModule } from '@metaledger/permissions';
import { Clock, type MetaledgerOptions, PlatformModule } from '@metaledger/platform';
import { PolicyModule } from '@metaledger/policy';
import { RecordsModule } from '@metaledger/records';
import { SystemModule } from '@metaledger/system';
import { Lifecycle, STARTED } from './lifecycle';

const FEATURES = [
  MetadataModule,
  PolicyModule,
  ChangesModule,
  PackagesModule,
  BundlesModule,
  DatasourcesModule,
  RecordsModule,
  AnalyticsModule,
  PermissionsModule,
  OrganizationsModule,
  AuditModule,
  AccessModule,
  SystemModule,
];

/** Every feature of a node. A new one is a folder in `libs` and an entry in this list. */
@Module({
  imports: [LedgerModule, ...FEATURES],
  providers: [
    Lifecycle,
    { provide: STARTED, inject: [Lifecycle], useFactory: (lifecycle: Lifecycle) => lifecycle.start() },
  ],
})
export class AppModule implements OnApplicationShutdown {
  constructor(private readonly lifecycle: Lifecycle) {}

  static register(options: MetaledgerOptions, providers: Provider[], clock = new Clock()): DynamicModule {
    return {
      module: AppModule,
      imports: [PlatformModule.register(options, clock), AgentsModule.register(options)],
      providers,
    };
  }

  /** By now the server has answered its last request. */
  onApplicationShutdown(): Promise<void> {
    return this.lifecycle.stop();
  }
}
