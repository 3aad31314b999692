import { IsTexts, MessageDto } from '@metaledger/http/dto';

export class PolicyDto extends MessageDto {
  @IsTexts('The rules whose warnings refuse a change, as errors do') refuse?: string[];
}
