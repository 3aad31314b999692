import type { LogRequest } from '@metaledger/audit';
import type { MetaledgerClient } from '@metaledger/client';
import type * as Replies from '../replies';
import type { ServerOptions } from './server';

export interface SourceOptions extends ServerOptions {
  file?: string;
  store?: string;
}

export type LogFilter = Omit<LogRequest, 'packageId' | 'descending' | 'organizationId'> & { package?: string };

/** What `log`, `show` and `diff` ask, of a server or of a log that has none. */
export interface HistorySource {
  newestFirst(filter: LogFilter): Promise<Replies.LogPage>;
  events(seq: number, page: { offset: number; limit: number }): Promise<Replies.CommitEvents>;
  item(type: string, name: string, at?: string): Promise<Replies.Item>;
  diff(query: { from?: string; to?: string; type?: string; name?: string }): Promise<Replies.LogDiff>;
}

export function historyOf(server: MetaledgerClient): HistorySource {
  return {
    newestFirst: (filter) => server.get('/log', { query: { ...filter, order: 'desc' } }),
    events: (seq, query) => server.get('/log/{seq}/events', { path: { seq: String(seq) }, query }),
    item: (type, name, at) => server.get('/meta/{type}/{name}', { path: { type, name }, query: { at } }),
    diff: (query) => server.get('/log/diff', { query }),
  };
}
