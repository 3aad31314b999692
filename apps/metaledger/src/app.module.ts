import { AgentsModule } from '@metaledger/agents';
import { Module } from '@nestjs/common';
import { AccessModule } from '@metaledger/access';
import { AuditModule } from '@metaledger/audit';
import { BundlesModule } from '@metaledger/bundles';
import { ChangesModule } from '@metaledger/changes';
import { DatasourcesModule } from '@metaledger/datasources';
import { LedgerModule } from '@metaledger/ledger';
import { MetadataModule } from '@metaledger/metadata';
import { PackagesModule } from '@metaledger/packages';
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
  AuditModule,
  AccessModule,
  SystemModule,
  AgentsModule,
];

/** Every feature of a node. A new one is a folder in `libs` and an entry in this list. */
@Module({
  imports: [LedgerModule, ...FEATURES],
  providers: [
    Lifecycle,
    { provide: STARTED, inject: [Lifecycle], useFactory: (lifecycle: Lifecycle) => lifecycle.start() },
  ],
  exports: [LedgerModule, ...FEATURES, STARTED],
})
export class AppModule {}
