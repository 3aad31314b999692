import { IsFlag, IsText } from '@metaledger/http/dto/fields';

export class RemoveOrganizationQuery {
  @IsFlag('Counts what would be removed, and removes nothing') dryRun?: boolean;
  @IsFlag('Confirms the removal, whose records cannot be brought back') force?: boolean;
  @IsFlag('Also erases from the log every body that its items have had') erase?: boolean;
  @IsText("The commit's message") message?: string;
}
