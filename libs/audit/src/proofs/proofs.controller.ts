import { seqFrom } from '@metaledger/common';
import { Get } from '@nestjs/common';
import { ApiOperation, ApiTags } from '@nestjs/swagger';
import { ApiErrors, MetaledgerController, RawReply, Requires, Returns, ReturnsRaw } from '@metaledger/http';
import { type Call, Context, PathParam, ValidQuery } from '@metaledger/http/params';
import { ConsistencyQuery } from '../audit.dto';
import { Consistency } from '../audit.replies';
import { ProofsService } from './proofs.service';

const asText = (text: string): RawReply => RawReply.text('text/plain; charset=utf-8', text);

@ApiTags('Log')
@MetaledgerController('log')
export class ProofsController {
  constructor(private readonly proofs: ProofsService) {}

  @Get('key')
  @ApiOperation({ operationId: 'getVerifierKey', summary: 'The public key that verifies checkpoints and proofs' })
  @Requires('audit-all')
  @ReturnsRaw('text/plain')
  async key(@Context() call: Call): Promise<RawReply> {
    return asText(await this.proofs.verifierKey(call.caller));
  }

  @Get('checkpoint')
  @ApiOperation({ operationId: 'getCheckpoint', summary: 'The signed head of the log' })
  @Requires('audit-all')
  @ReturnsRaw('text/plain')
  async checkpoint(@Context() call: Call): Promise<RawReply> {
    return asText(await this.proofs.checkpoint(call.caller));
  }

  @Get('consistency')
  @ApiOperation({ operationId: 'proveConsistency', summary: 'Proves that one checkpoint extends another' })
  @Requires('audit-all')
  @Returns(Consistency)
  consistency(@Context() call: Call, @ValidQuery() query: ConsistencyQuery): Promise<Consistency> {
    return this.proofs.consistency(call.caller, query);
  }

  @Get(':seq/proof')
  @ApiOperation({ operationId: 'proveCommit', summary: 'A file that proves one commit, with no server and no log' })
  @Requires('audit-all')
  @ReturnsRaw('text/plain')
  @ApiErrors('COMMIT_NOT_FOUND')
  async proof(@Context() call: Call, @PathParam('seq', '1') seq: string): Promise<RawReply> {
    return asText(await this.proofs.proof(call.caller, seqFrom(seq)));
  }
}
