import { Module } from '@nestjs/common';
import { HttpModule } from '@metaledger/http';
import { provideProjection } from '@metaledger/ledger';
import { MetadataModule } from '@metaledger/metadata';
import { AdminDatasourcesProjection } from './admin-datasources.projection';
import { ConnectionTargets } from './connections/connection-targets';
import { Connections } from './connections/connections';
import { Connector } from './connections/connector';
import { DatabaseMarks } from './connections/database-marks';
import { Secrets } from './connections/datasource-secrets';
import { DefaultPlacement } from './connections/default-placement';
import { DatasourcesController } from './datasources.controller';
import { DatasourcesService } from './datasources.service';
import { ExternalTablesController } from './external/external-tables.controller';
import { ExternalTablesService } from './external/external-tables.service';

const SHARED = [DatasourcesService, ExternalTablesService, Connections, DefaultPlacement, DatabaseMarks, Secrets];

@Module({
  imports: [HttpModule, MetadataModule],
  controllers: [DatasourcesController, ExternalTablesController],
  providers: [provideProjection(AdminDatasourcesProjection), Connector, ConnectionTargets, ...SHARED],
  exports: [...SHARED],
})
export class DatasourcesModule {}
