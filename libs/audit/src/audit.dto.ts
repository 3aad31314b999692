import { IsCount, IsFlag, IsOneOf, IsText, LimitQuery, PageQuery } from '@metaledger/http/dto';

export class WatchQuery {
  @IsCount('Only the commits after this seq') after?: number;
  @IsText('Only the commits that touch this type') type?: string;
  @IsText('Only the commits that touch this name') name?: string;
  @IsText('Only the commits of this actor') actor?: string;
  @IsText('Only the commits that touch this package') package?: string;
  @IsFlag('Only the commits that overrode the approvals, or only the others') override?: boolean;
  @IsFlag('Only the commits that were forced, or only the others') force?: boolean;
  @IsText('Only the commits of this change') change?: string;
  @IsText('Only the merges that this actor had approved') approver?: string;
  @IsCount('Gives only the first events of each commit, and `eventCount`') maxEvents?: number;
}

export class LogQuery extends WatchQuery {
  @IsCount('Only the commits before this seq') before?: number;
  @IsText('Only the commits at or after this ISO time') since?: string;
  @IsText('Only the commits at or before this ISO time') until?: string;
  @IsCount('100 by default, 1,000 at most. A page of large commits has fewer', { minimum: 1 }) limit?: number;
  @IsOneOf('The default is oldest first', ['asc', 'desc']) order?: 'asc' | 'desc';
}

export class LogDiffQuery extends PageQuery {
  @IsText('A seq or an ISO time; by default the commit before `to`') from?: string;
  @IsText('A seq or an ISO time; by default now') to?: string;
  @IsText('Only the items of this type') type?: string;
  @IsText('Only the items of this name') name?: string;
}

export class RefusalsQuery extends LimitQuery {
  @IsText('Only the refusals of this actor') actor?: string;
  @IsText('Only the refusals about this type') type?: string;
  @IsText('Only the refusals about this name') name?: string;
  @IsText('Only the refusals about this package') package?: string;
  @IsText('Only the refusals about this change') change?: string;
  @IsText('Only the refusals at or after this ISO time') since?: string;
  @IsText('Only the refusals at or before this ISO time') until?: string;
  @IsText('Only the refusals before the one with this `id`') before?: string;
  @IsCount('How many to skip') offset?: number;
}

export class EventsQuery {
  @IsText('Only the events of this type') type?: string;
  @IsText('Only the events of this name') name?: string;
  @IsCount('1,000 by default, 10,000 at most') limit?: number;
  @IsCount('How many to skip') offset?: number;
}

export class ConsistencyQuery {
  @IsCount('The size of the older checkpoint', { required: true, example: 1 }) from!: number;
  @IsCount('The size of the newer checkpoint; by default the head') to?: number;
}

export class EvidenceQuery {
  @IsText('An ISO time; by default the first commit') since?: string;
  @IsText('An ISO time; by default now') until?: string;
}
