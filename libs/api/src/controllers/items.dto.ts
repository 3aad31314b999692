import { FLAGS } from '@metaledger/service';
import { ForceQuery, MessageBody, PageQuery, PastQuery, ReadQuery, WriteQuery } from '../http/common-dtos';
import { Choice, Flag, Text, Whole } from '../http/dto';

export class GetQuery extends PastQuery {
  @Choice('`draft` reads the draft, or answers NO_DRAFT', ['active', 'draft']) state?: 'active' | 'draft';
  @Choice('Reads the draft if there is one', ['draft']) preview?: 'draft';
}

class PagedQuery extends PastQuery {
  @Text('Only the items of this package') package?: string;
  @Whole('How many items at most') limit?: number;
  @Whole('How many to skip') offset?: number;
}

export class ListQuery extends PagedQuery {
  @Text('Only the items that are about this object') object?: string;
  @Choice('Shows drafts in place of the active bodies', ['draft']) preview?: 'draft';
}

export class SearchQuery extends PagedQuery {
  @Text('Part of a name or a label') q?: string;
  @Text('Only this type') type?: string;
  @Choice('Only the items with this mark', Object.keys(FLAGS)) flag?: keyof typeof FLAGS;
}

export class DiagnosticsQuery extends PagedQuery {
  @Text('Only this type') type?: string;
  @Choice('Only this severity', ['error', 'warning']) severity?: 'error' | 'warning';
}

export class DraftsQuery extends PageQuery {
  @Text('Only the drafts of this package') packageId?: string;
  @Text('Only this type') type?: string;
}

export class SaveQuery extends ForceQuery {
  @Choice('`draft` saves a draft; the default is live', ['draft', 'publish']) mode?: 'draft' | 'publish';
  @Text('The package to save into') package?: string;
  @Flag('Lets the item leave the package that it is in') move?: boolean;
}

export class DeleteQuery extends WriteQuery {
  @Choice('`draft` discards the draft, and leaves the active body', ['active', 'draft']) state?: 'active' | 'draft';
  @Text('Refuses unless the item is in this package') package?: string;
}

export class RollbackBody extends MessageBody {
  @Whole('A version from the history', { required: true }) toVersion!: number;
}

export class LimitQuery extends ReadQuery {
  @Whole('How many entries at most', { min: 1 }) limit?: number;
}

export class HistoryQuery extends LimitQuery {
  @Whole('Only the events after this commit') sinceSeq?: number;
  @Choice('The default is oldest first', ['asc', 'desc']) order?: 'asc' | 'desc';
}

export class DiffQuery extends ReadQuery {
  @Whole('A version; by default the one before `to`') from?: number;
  @Whole('A version; by default the last') to?: number;
}
