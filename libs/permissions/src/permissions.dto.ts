import { MembershipDto } from '@metaledger/access';
import { IsJson, IsOneOf, IsText, PastQuery, ViewQuery } from '@metaledger/http/dto';
import { type Action, ACTIONS } from '@metaledger/model';

const OBJECT = 'Only this object. By default, all';
const FIELD = 'Only this field of the object';

export class HoldersQuery extends PastQuery {
  @IsText(OBJECT) object?: string;
  @IsText(FIELD) field?: string;
}

export class GrantsQuery extends ViewQuery {
  @IsText(OBJECT) object?: string;
  @IsText(FIELD) field?: string;
}

export class MemberDto extends MembershipDto {
  @IsText("A token's name. With sets, positions or attributes, it is the name of anybody who has those", {
    required: true,
  })
  member!: string;
  @IsText('The object', { required: true }) object!: string;
}

export class ExplainDto extends MemberDto {
  @IsOneOf('`read` by default', [...ACTIONS]) action?: Action;
  @IsText("A record's id") id?: string;
  @IsText('A field') field?: string;
}

export class MemberRecordsDto extends MemberDto {
  @IsJson('The body that POST /data/:object/query takes', { type: 'object', additionalProperties: true })
  query?: unknown;
}
