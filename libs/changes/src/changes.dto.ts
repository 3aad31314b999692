import { IsAnyValue, IsFlag, IsOneOf, IsText, MessageDto, PageQuery } from '@metaledger/http/dto';
import type { Side } from '@metaledger/json';

export const STATUSES = ['open', 'merged', 'closed'] as const;

export class ChangesQuery extends PageQuery {
  @IsOneOf('Only this status', [...STATUSES]) status?: (typeof STATUSES)[number];
}

export class OpenChangeDto {
  @IsText('It is never used twice in an organization', { required: true }) name!: string;
  @IsText('One line for its reviewers') title?: string;
  @IsText('What it is for') description?: string;
}

export class CommentDto {
  @IsText('The comment', { required: true }) message!: string;
}

export class ApproveDto {
  @IsText('The `digest` of the change as it was reviewed', { required: true }) digest!: string;
  @IsText('A comment') message?: string;
}

export class ChangeItemDto {
  @IsText("The item's type, or `_package`", { required: true }) type!: string;
  @IsText("The item's name", { required: true }) name!: string;
  @IsText("The item's organization, if it is not the change's") organizationId?: string;
}

export class ResolveDto extends ChangeItemDto {
  @IsText("The conflict's path. The whole item has an empty one") path?: string;
  @IsOneOf('Whose value to keep', ['change', 'live'], { required: true }) take!: Side;
  @IsAnyValue("The conflict's `live` value as it was shown, or null for none. Refuses if the live value is another")
  seen?: unknown;
}

export class MergeDto extends MessageDto {
  @IsText('Refuses unless the change still has this digest') digest?: string;
  @IsFlag('Lifts the check of destructive changes. It never lifts a conflict or a finding') force?: boolean;
}
