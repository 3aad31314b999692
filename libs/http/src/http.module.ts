import { Module } from '@nestjs/common';
import { LedgerModule } from '@metaledger/ledger';
import { BodyBudget } from './body/read-body.pipe';
import { Mount } from './mount';
import { ErrorFilter } from './reply/error.filter';
import { Feeds } from './reply/feeds';
import { ReplySender } from './reply/reply-sender';
import { RequestLogger } from './reply/request-logger';

/** What the guards, interceptors and filter of `@MetaledgerController` need. Every feature with routes imports it. */
@Module({
  imports: [LedgerModule],
  providers: [BodyBudget, ReplySender, RequestLogger, ErrorFilter, Feeds, Mount],
  exports: [LedgerModule, BodyBudget, ReplySender, Feeds, Mount],
})
export class HttpModule {}
