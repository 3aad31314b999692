import { Get, Put } from '@nestjs/common';
import { ApiController, type Call, Input, jsonBody, Operation, Requires, Returns } from '@metaledger/http';
import { PastQuery, WriteQuery } from '@metaledger/http/dto';
import { PolicyDto } from './policy.dto';
import * as Replies from './policy.replies';
import { PolicyService } from './policy.service';

@ApiController('Policy', 'policy')
export class PolicyController {
  constructor(private readonly policy: PolicyService) {}

  @Get()
  @Operation('getPolicy', 'What the catalog asks of its changes')
  @Requires('read')
  @Returns(Replies.Policy)
  get(@Input({ query: PastQuery, isQueryStrict: true }) { caller, request }: Call<PastQuery>): Promise<Replies.Policy> {
    return this.policy.get(caller, request);
  }

  @Put()
  @Operation('setPolicy', 'Changes the policy. A key that is left out keeps its value')
  @Requires('set-policy', { command: 'setPolicy' })
  @Returns(Replies.PolicySaved)
  set(
    @Input({ query: WriteQuery, body: jsonBody(PolicyDto, { refuse: ['secret-suspected'] }, { required: true }) })
    { caller, request, body }: Call<WriteQuery, PolicyDto>,
  ): Promise<Replies.PolicySaved> {
    return this.policy.set(caller, { ...request, ...body });
  }
}
