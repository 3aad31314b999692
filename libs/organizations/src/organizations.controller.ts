import { Delete, Get } from '@nestjs/common';
import {
  ApiController,
  ApiErrors,
  type Call,
  Input,
  Operation,
  PageQuery,
  type Path,
  Requires,
  Returns,
} from '@metaledger/http';
import { RemoveOrganizationQuery } from './organizations.dto';
import * as Replies from './organizations.replies';
import { OrganizationsService } from './organizations.service';

@ApiController('Organizations', 'organizations')
export class OrganizationsController {
  constructor(private readonly organizations: OrganizationsService) {}

  @Get()
  @Operation('listOrganizations', 'The organizations that have anything, with what each has to attend to')
  @Requires('list-organizations')
  @Returns(Replies.Organizations)
  list(@Input({ query: PageQuery }) { caller, request }: Call<PageQuery>): Promise<Replies.Organizations> {
    return this.organizations.list(caller, request);
  }

  @Delete(':organization')
  @Operation('removeOrganization', "Removes an organization's items, drafts, changes, tokens and managed records")
  @Requires('remove-organizations', { command: 'removeOrganization' })
  @Returns(Replies.OrganizationRemoved)
  @ApiErrors('DATASOURCE_UNAVAILABLE', 'ITEM_IN_USE')
  remove(
    @Input({ query: RemoveOrganizationQuery })
    { caller, request }: Call<Path<'organization'> & RemoveOrganizationQuery>,
  ): Promise<Replies.OrganizationRemoved> {
    return this.organizations.remove(caller, { ...request, organizationId: request.organization });
  }
}
