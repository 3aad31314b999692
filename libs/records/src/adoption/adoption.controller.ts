import { Post } from '@nestjs/common';
import { ApiController, ApiErrors, type Call, Input, Operation, type Path, Requires, Returns } from '@metaledger/http';
import { AdoptQuery } from '../records.dto';
import * as Replies from '../records.replies';
import { AdoptionService } from './adoption.service';

@ApiController('Datasources', 'datasources')
export class AdoptionController {
  constructor(private readonly adoption: AdoptionService) {}

  @Post(':datasource/adopt')
  @Operation('adoptDatabase', "Makes this node's database, and what another log has written in it, belong to this log")
  @Requires('change-datasources', { command: 'adoptDatabase' })
  @Returns(Replies.DatabaseAdopted)
  @ApiErrors('DATASOURCE_UNAVAILABLE')
  adopt(
    @Input({ query: AdoptQuery }) { caller, request }: Call<Path<'datasource'> & AdoptQuery>,
  ): Promise<Replies.DatabaseAdopted> {
    return this.adoption.adopt(caller, request);
  }
}
