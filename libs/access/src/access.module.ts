import { Global, Module } from '@nestjs/common';
import { Authenticator, HttpModule } from '@metaledger/http';
import { AccessController } from './access.controller';
import { Bearer } from './bearer';
import { RequestAuthenticator } from './request-authenticator';
import { TokenStore } from './token-store';
import { TokensService } from './tokens.service';

/** It is global because every feature's routes need its `Authenticator`. */
@Global()
@Module({
  imports: [HttpModule],
  controllers: [AccessController],
  providers: [TokenStore, TokensService, Bearer, { provide: Authenticator, useClass: RequestAuthenticator }],
  exports: [TokenStore, TokensService, Bearer, Authenticator],
})
export class AccessModule {}
