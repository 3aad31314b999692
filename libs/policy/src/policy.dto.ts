import { IsCount, IsTexts, MessageDto } from '@metaledger/http/dto';

export class PolicyDto extends MessageDto {
  @IsTexts('The rules whose warnings refuse a change, as errors do') refuse?: string[];
  @IsCount('How many approvals a change of the environment needs') requiredApprovals?: number;
}
