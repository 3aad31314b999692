import { EditQuery, ViewQuery } from '@metaledger/http';
import { IsFlag, IsOneOf, IsText, IsTexts } from '@metaledger/http/dto';

export class ApplyQuery extends EditQuery {
  @IsText('The package that takes the items which name none') package?: string;
  @IsFlag("Deletes the package's items that the bundle lacks") prune?: boolean;
  @IsFlag('Lets items leave the packages that they are in') move?: boolean;
  @IsTexts('Types that are neither saved nor pruned') exclude?: string[];
  @IsText('The `plan` of a dry run: refuses if the apply would now do anything else') expect?: string;
}

export class PlanQuery extends ApplyQuery {
  @IsFlag("Plans a deployment of the bundle as the node's code definitions") asCode?: boolean;
}

export class ExportQuery extends ViewQuery {
  @IsOneOf('Adds the code items', ['code']) include?: 'code';
  @IsFlag("Leaves out every organization's items, unless the request is made in one") environmentOnly?: boolean;
  @IsTexts('Types to leave out') exclude?: string[];
}
