import { IsFlag, IsText, IsTexts, MessageDto, EditQuery } from '@metaledger/http/dto';

export class TablesQuery {
  @IsText('Only the tables of this schema') schema?: string;
}

export class ImportQuery extends EditQuery {
  @IsText('The package to save the object into') package?: string;
}

export class TableDto extends MessageDto {
  @IsText("The object's name; by default the table's in snake case") name?: string;
  @IsText("The table's schema") remoteSchema?: string;
  @IsFlag("Sets the object's half of the opt-in to writes") writable?: boolean;
  @IsTexts('Only these columns become fields') includeColumns?: string[];
  @IsTexts('These columns become no fields') excludeColumns?: string[];
}
