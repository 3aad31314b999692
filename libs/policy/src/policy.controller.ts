import { Get, Put } from '@nestjs/common';
import { ApiOperation, ApiTags } from '@nestjs/swagger';
import { MetaledgerController, Requires, Returns } from '@metaledger/http';
import { PastQuery, WriteQuery } from '@metaledger/http/dto';
import { type Call, Context, ValidBody, ValidQuery } from '@metaledger/http/params';
import { PolicyDto } from './policy.dto';
import * as Replies from './policy.replies';
import { PolicyService } from './policy.service';

@ApiTags('Policy')
@MetaledgerController('policy')
export class PolicyController {
  constructor(private readonly policy: PolicyService) {}

  @Get()
  @ApiOperation({ operationId: 'getPolicy', summary: 'What the catalog asks of its changes' })
  @Requires('read')
  @Returns(Replies.Policy)
  get(@Context() call: Call, @ValidQuery() query: PastQuery): Promise<Replies.Policy> {
    return this.policy.get(call.caller, query);
  }

  @Put()
  @ApiOperation({ operationId: 'setPolicy', summary: 'Changes the policy. A key that is left out keeps its value' })
  @Requires('set-policy', { command: 'setPolicy' })
  @Returns(Replies.PolicySaved)
  set(
    @Context() call: Call,
    @ValidQuery() query: WriteQuery,
    @ValidBody({ refuse: ['secret-suspected'] }, { required: true }) body: PolicyDto,
  ): Promise<Replies.PolicySaved> {
    return this.policy.set(call.caller, { ...call.options, ...query, ...body });
  }
}
