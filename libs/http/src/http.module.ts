import { Module } from '@nestjs/common';
import { LedgerModule } from '@metaledger/ledger';
import { BodyReader } from './body/body-reader';
import { Mount } from './mount';
import { ErrorFilter } from './reply/error.filter';
import { ReplySender } from './reply/reply-sender';
import { RequestLogger } from './reply/request-logger';

/** What the guards, interceptors and filter of `@MetaledgerController` need. Every feature with routes imports it. */
@Module({
  imports: [LedgerModule],
  providers: [BodyReader, ReplySender, RequestLogger, ErrorFilter, Mount],
  exports: [LedgerModule, BodyReader, ReplySender, Mount],
})
export class HttpModule {}
