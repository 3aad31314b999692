import { Get, Post } from '@nestjs/common';
import { ApiController, ApiErrors, type Call, Input, jsonBody, Operation, Requires, Returns } from '@metaledger/http';
import { validBody } from '@metaledger/http/dto';
import { FIND_ERRORS, queryInBody, RECORD_ERRORS, RecordQueryDto } from '@metaledger/records';
import { RecordList } from '@metaledger/records/records.replies';
import { ownExactJson } from '@metaledger/requests';
import { AccessAuditService } from './access-audit.service';
import { MembersService } from './members.service';
import { ExplainDto, GrantsQuery, HoldersQuery, MemberRecordsDto } from './permissions.dto';
import * as Replies from './permissions.replies';

const MEMBER = { member: 'rep', permissionSets: ['sales'], object: 'note' };

@ApiController('Permissions')
export class PermissionsController {
  constructor(
    private readonly members: MembersService,
    private readonly audit: AccessAuditService,
  ) {}

  @Get('me/permissions')
  @Operation('getMyPermissions', 'What the caller may do with records and fields')
  @Requires('any role')
  @Returns(Replies.MyPermissions)
  mine(@Input() { caller, request }: Call): Promise<Replies.MyPermissions> {
    return this.members.permissions(caller, request);
  }

  @Get('access')
  @Operation('getAccess', 'Who may do what with records, now or in the past')
  @Requires('audit')
  @Returns(Replies.AccessReport)
  @ApiErrors('RESOURCE_NOT_FOUND')
  holders(
    @Input({ query: HoldersQuery, isQueryStrict: true }) { caller, request }: Call<HoldersQuery>,
  ): Promise<Replies.AccessReport> {
    return this.audit.report(caller, request);
  }

  @Get('access/grants')
  @Operation('getGrants', 'What each permission set gives: now, in the past or after a change')
  @Requires('read')
  @Returns(Replies.Grants)
  grants(
    @Input({ query: GrantsQuery, isQueryStrict: true }) { caller, request }: Call<GrantsQuery>,
  ): Promise<Replies.Grants> {
    return this.audit.grants(caller, request);
  }

  @Post('access/explain')
  @Operation('explainAccess', 'Why a member can or cannot do something')
  @Requires('act-as-member')
  @Returns(Replies.Explanation)
  @ApiErrors(...RECORD_ERRORS, 'RESOURCE_NOT_FOUND', 'RECORD_NOT_FOUND', 'UNIQUE_VIOLATION')
  explain(
    @Input({ body: jsonBody(ExplainDto, { ...MEMBER, action: 'edit' }, { required: true }) })
    { caller, request, body }: Call<unknown, ExplainDto>,
  ): Promise<Replies.Explanation> {
    return this.members.explain(caller, { ...request, ...body });
  }

  @Post('access/records')
  @Operation('queryRecordsAsMember', 'A page of records, as a member would get it')
  @Requires('act-as-member')
  @Returns(RecordList)
  @ApiErrors(...FIND_ERRORS, 'RESOURCE_NOT_FOUND')
  records(
    @Input({ body: jsonBody(MemberRecordsDto, MEMBER, { required: true, parse: ownExactJson }) })
    { caller, request, body: { query = {}, ...member } }: Call<unknown, MemberRecordsDto>,
  ): Promise<RecordList> {
    return this.members.records(caller, { ...request, ...member }, queryInBody(validBody(RecordQueryDto, query)));
  }
}
