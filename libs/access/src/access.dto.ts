import { type Role, ROLES } from '@metaledger/catalog';
import { IsCount, IsJson, IsText, IsTexts, KeepsNull } from '@metaledger/http/dto';
import type { Attributes } from '@metaledger/model';

export class MembershipDto {
  // A list that a program has failed to find must not make a service.
  @KeepsNull()
  @IsTexts('Makes it a member, whose permission sets alone say what it may do with records')
  permissionSets?: string[];
  @IsTexts('The positions that row rules and sharing rules go by') positions?: string[];
  @IsJson('Further keys of `current_user` in rules', { type: 'object', additionalProperties: true })
  attributes?: Attributes;
}

export class TokenDto extends MembershipDto {
  @IsText('The actor of whatever the token does. It is never used twice', { required: true }) name!: string;
  @IsTexts('What the token may do. A member needs none', { enum: [...ROLES] }) roles?: Role[];
  @IsText('Binds the token to one organization') organizationId?: string;
  @IsText('An ISO time') expiresAt?: string;
}

export class RenewalDto {
  @IsCount('For how long the present secret goes on working. By default it stops at once') overlapSeconds?: number;
  @IsText('An ISO time. By default the token keeps its expiry') expiresAt?: string;
}
