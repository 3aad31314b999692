import { type FactoryProvider, Module } from '@nestjs/common';
import { Catalog, CatalogState } from '@metaledger/catalog';
import { CodeDefinitions } from '@metaledger/definitions';
import { DefinitionsModule } from '@metaledger/definitions/definitions.module';
import { EventLogModule } from '@metaledger/event-log/event-log.module';
import { SecretsModule } from '@metaledger/secrets';
import { CatalogReader } from './catalog-reader';
import { CommandBus } from './command-bus';
import { ProjectionsService } from './feed/projections.service';
import { CatalogHistory } from './history/catalog-history';
import { CommitReader } from './history/commit-reader';
import { DirectEditFinder } from './history/direct-edits';
import { HistoryIndex } from './history/history-index';
import { SideEffects } from './history/side-effects';
import { LiveCatalog } from './live-catalog';
import { type Projection, projectionOf } from './projection';
import { RefusalLog } from './refusals/refusal-log';
import { Writer } from './writer/writer';

const SHARED = [
  HistoryIndex,
  CommitReader,
  CatalogHistory,
  SideEffects,
  LiveCatalog,
  CatalogReader,
  Writer,
  RefusalLog,
  CommandBus,
  DirectEditFinder,
  ProjectionsService,
];

/** The running catalog. A feature writes through `CommandBus`, and reads through `CatalogReader` or a projection. */
@Module({
  imports: [DefinitionsModule, EventLogModule, SecretsModule],
  providers: [
    {
      provide: CatalogState,
      inject: [CodeDefinitions],
      useFactory: ({ types, code }: CodeDefinitions) => new CatalogState(types, code),
    },
    // Features get only the read-only view.
    { provide: Catalog, useExisting: CatalogState },
    ...SHARED,
  ],
  exports: [DefinitionsModule, EventLogModule, SecretsModule, Catalog, ...SHARED],
})
export class LedgerModule {}

/** Provides a projection, and has the live catalog feed it. */
export const provideProjection = (Class: new (catalog: Catalog) => Projection): FactoryProvider => ({
  provide: Class,
  inject: [LiveCatalog],
  useFactory: (live: LiveCatalog) => live.feed(projectionOf(Class, live.catalog)),
});
