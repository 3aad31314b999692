import { IsCount, IsFlag, IsOneOf, IsText } from './fields';

export const MIN_SEQ = 'Waits briefly until this node has applied that commit';

export class MinSeqQuery {
  @IsCount(MIN_SEQ) minSeq?: number;
}

export class PastQuery {
  @IsText('A seq or an ISO time: answers as of that moment') at?: string;
}

export class ViewQuery extends PastQuery {
  @IsText('Answers as the catalog would be after the merge of this change') change?: string;
}

export class PageQuery {
  @IsCount('How many items at most') limit?: number;
  @IsCount('How many to skip') offset?: number;
}

export class LimitQuery {
  @IsCount('How many entries at most', { minimum: 1 }) limit?: number;
}

export class WriteQuery {
  @IsFlag('Gives the verdict, and appends nothing') dryRun?: boolean;
  @IsText("The commit's message") message?: string;
  @IsFlag('Lets a destructive change, a stale draft, or text that looks like a credential pass') force?: boolean;
  @IsFlag('Lets an admin do without the approvals that the policy requires. It needs a message') override?: boolean;
}

export class UpgradeQuery extends WriteQuery {
  @IsOneOf("Merges the change into organizations' copies, and sets aside their items that it would break", ['merge'])
  organizations?: 'merge';
}

export class EditQuery extends UpgradeQuery {
  @IsText('Edits this change, and nothing live') change?: string;
}

export class MessageDto {
  @IsText("The commit's message") message?: string;
}

export class ForceDto extends MessageDto {
  @IsFlag('Publishes a draft even if the active body has changed since it was started') force?: boolean;
}
