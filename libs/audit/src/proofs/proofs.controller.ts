import { Get } from '@nestjs/common';
import {
  ApiController,
  ApiErrors,
  type Call,
  Input,
  Operation,
  type Path,
  RawReply,
  Requires,
  Returns,
  ReturnsRaw,
} from '@metaledger/http';
import { seqFrom } from '@metaledger/requests';
import { ConsistencyQuery } from '../audit.dto';
import { Consistency } from '../audit.replies';
import { ProofsService } from './proofs.service';

const asText = (text: string): RawReply => RawReply.text('text/plain; charset=utf-8', text);

@ApiController('Log', 'log')
export class ProofsController {
  constructor(private readonly proofs: ProofsService) {}

  @Get('key')
  @Operation('getVerifierKey', 'The public key that verifies checkpoints and proofs')
  @Requires('audit-all')
  @ReturnsRaw('text/plain')
  async key(@Input() { caller }: Call): Promise<RawReply> {
    return asText(await this.proofs.verifierKey(caller));
  }

  @Get('checkpoint')
  @Operation('getCheckpoint', 'The signed head of the log')
  @Requires('audit-all')
  @ReturnsRaw('text/plain')
  async checkpoint(@Input() { caller }: Call): Promise<RawReply> {
    return asText(await this.proofs.checkpoint(caller));
  }

  @Get('consistency')
  @Operation('proveConsistency', 'Proves that one checkpoint extends another')
  @Requires('audit-all')
  @Returns(Consistency)
  consistency(@Input({ query: ConsistencyQuery }) { caller, request }: Call<ConsistencyQuery>): Promise<Consistency> {
    return this.proofs.consistency(caller, request);
  }

  @Get(':seq/proof')
  @Operation('proveCommit', 'A file that proves one commit, with no server and no log')
  @Requires('audit-all')
  @ReturnsRaw('text/plain')
  @ApiErrors('COMMIT_NOT_FOUND')
  async proof(@Input() { caller, request }: Call<Path<'seq'>>): Promise<RawReply> {
    return asText(await this.proofs.proof(caller, seqFrom(request.seq)));
  }
}
