import { Flag, Text, Whole } from './dto';

export class NoQuery {}

export class ReadQuery {
  @Whole('Waits briefly until this node has applied that commit') minSeq?: number;
}

export class PastQuery extends ReadQuery {
  @Text('A seq or an ISO time: answers as of that moment') at?: string;
}

export class PageQuery extends ReadQuery {
  @Whole('How many items at most') limit?: number;
  @Whole('How many to skip') offset?: number;
}

export class WriteQuery {
  @Flag('Gives the verdict, and appends nothing') dryRun?: boolean;
  @Text("The commit's message") message?: string;
}

export class MessageBody {
  @Text("The commit's message") message?: string;
}

export class ForceBody extends MessageBody {
  @Flag('Publishes a draft even if the active body has changed since it was started') force?: boolean;
}

export class ForceQuery extends WriteQuery {
  @Flag('Lifts the check of destructive changes, or of stale drafts. It never lifts a finding') force?: boolean;
}
