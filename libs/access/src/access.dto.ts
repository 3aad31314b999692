import { type Role, ROLES } from '@metaledger/catalog';
import { IsText, IsTexts } from '@metaledger/http/dto';

export class TokenDto {
  @IsText('The actor of whatever the token does. It is never used twice', { required: true }) name!: string;
  @IsTexts('What the token may do', { required: true, enum: [...ROLES] }) roles!: Role[];
  @IsText('Binds the token to one organization') organizationId?: string;
  @IsText('An ISO time') expiresAt?: string;
}
