import { Module } from '@nestjs/common';
import { APP_FILTER, APP_GUARD } from '@nestjs/core';
import { LedgerModule } from '@metaledger/ledger';
import { Mount } from './exchange/mount';
import { AccessGuard } from './guard/access.guard';
import { ErrorFilter } from './reply/error.filter';
import { Feeds } from './reply/feeds';
import { ReplySender } from './reply/reply-sender';
import { RequestLogger } from './reply/request-logger';

/** What all routes share. Every feature with routes imports it. */
@Module({
  imports: [LedgerModule],
  providers: [
    ...[AccessGuard, ReplySender, RequestLogger, Feeds, Mount],
    { provide: APP_GUARD, useExisting: AccessGuard },
    { provide: APP_FILTER, useClass: ErrorFilter },
  ],
  exports: [LedgerModule, AccessGuard, Feeds, Mount],
})
export class HttpModule {}
