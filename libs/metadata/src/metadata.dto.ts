import { EditQuery, ViewQuery } from '@metaledger/http';
import { IsCount, IsCounts, IsFlag, IsOneOf, IsText, LimitQuery, MessageDto, PageQuery } from '@metaledger/http/dto';
import { IsJson } from '@metaledger/http/dto/fields';
import { FLAGS } from './overview.service';

export class GetQuery extends ViewQuery {
  @IsOneOf('`draft` reads the draft, or answers NO_DRAFT', ['active', 'draft']) state?: 'active' | 'draft';
  @IsOneOf('Reads the draft if there is one', ['draft']) preview?: 'draft';
}

export class PagedQuery extends ViewQuery {
  @IsText('Only the items of this package') package?: string;
  @IsCount('How many items at most') limit?: number;
  @IsCount('How many to skip') offset?: number;
}

export class ListQuery extends PagedQuery {
  @IsText('Only the items that are about this object') object?: string;
  @IsOneOf('Shows drafts in place of the active bodies', ['draft']) preview?: 'draft';
}

export class SearchQuery extends PagedQuery {
  @IsText('Part of a name or a label') q?: string;
  @IsText('Only this type') type?: string;
  @IsOneOf('Only the items with this mark', Object.keys(FLAGS)) flag?: keyof typeof FLAGS;
}

export class DiagnosticsQuery extends PagedQuery {
  @IsText('Only this type') type?: string;
  @IsOneOf('Only this severity', ['error', 'warning']) severity?: 'error' | 'warning';
}

export class WatchItemsQuery {
  @IsCount('Starts after this seq; by default at the present') after?: number;
  @IsFlag('For a local copy: starts with every item, and gives bodies. Only `Last-Event-ID` resumes it')
  bodies?: boolean;
}

export class DraftsQuery extends PageQuery {
  @IsText('Only the drafts of this package') packageId?: string;
  @IsText('Only this type') type?: string;
}

export class SaveQuery extends EditQuery {
  @IsOneOf('`draft` saves a draft; the default is live', ['draft', 'publish']) mode?: 'draft' | 'publish';
  @IsText('The package to save into') package?: string;
  @IsFlag('Lets the item leave the package that it is in') move?: boolean;
}

export class DeleteQuery extends EditQuery {
  @IsOneOf('`draft` discards the draft, and leaves the active body', ['active', 'draft']) state?: 'active' | 'draft';
  @IsText('Refuses unless the item is in this package') package?: string;
}

export class RollbackItemDto extends MessageDto {
  @IsCount('A version from the history', { required: true }) toVersion!: number;
}

export class RefreshDto extends MessageDto {
  @IsJson('For the path of each conflict, whose value is taken', {
    type: 'object',
    additionalProperties: { enum: ['draft', 'live'] },
  })
  take?: Record<string, 'draft' | 'live'>;
}

export class RenameDto extends MessageDto {
  @IsText('The new name', { required: true }) to!: string;
  @IsText('Renames this field of an object, and not the item') field?: string;
  @IsText('Renames this measure of a dataset') measure?: string;
  @IsText('Renames this dimension of a dataset') dimension?: string;
}

export class HistoryQuery extends LimitQuery {
  @IsCount('Only the events after this commit') sinceSeq?: number;
  @IsOneOf('The default is oldest first', ['asc', 'desc']) order?: 'asc' | 'desc';
}

export class DiffQuery {
  @IsCount('A version; by default the one before `to`') from?: number;
  @IsCount('A version; by default the last') to?: number;
}

export class EraseQuery {
  @IsFlag('Says what would be erased, and erases nothing') dryRun?: boolean;
}

export class EraseDto extends EraseQuery {
  @IsCounts('The versions to erase; by default all that are out of use') versions?: number[];
  @IsText("Why. It becomes the commit's message, which cannot be erased", { required: true }) reason!: string;
}

export class ReferencesQuery extends ViewQuery {
  @IsText('Only what depends on this field, measure or dimension') field?: string;
  @IsFlag('Also what depends on those items, through every step') transitive?: boolean;
}
