import { Module } from '@nestjs/common';
import { EventLogModule } from '@metaledger/event-log/event-log.module';
import { Sealer } from './sealer';
import { SecretLog } from './secret-log';

/** Seals secrets, and keeps them in a stream of their own. */
@Module({ imports: [EventLogModule], providers: [SecretLog, Sealer], exports: [SecretLog, Sealer] })
export class SecretsModule {}
