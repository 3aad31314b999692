import type { Command } from 'commander';
import { existsSync } from 'node:fs';
import type { LogRequest } from '@metaledger/audit';
import { MetaledgerClient } from '@metaledger/client';
import { DataFolder } from '@metaledger/platform/files/data-folder';
import type * as Replies from '../replies';
import { connect, type ServerOptions } from './server';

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

/** `--data` also says where a local server's token is, so it means the log only if it holds one and no server is named. */
function isOffline({ file, store, data, url, token }: SourceOptions, command: Command): boolean {
  const isTyped = (option: string): boolean => command.getOptionValueSource(option) === 'cli';
  if (file !== undefined || isTyped('store')) return true;
  if (!isTyped('data') || (url ?? token) !== undefined) return false;
  return store !== undefined || existsSync(new DataFolder(data).logUrl.replace(/^sqlite:/, ''));
}

export async function withHistory(
  options: SourceOptions,
  command: Command,
  work: (source: HistorySource) => Promise<void>,
): Promise<void> {
  if (isOffline(options, command)) return (await import('./offline-history.js')).withOfflineHistory(options, work);
  return work(historyOf(connect(options)));
}

export function historyOf(server: MetaledgerClient): HistorySource {
  return {
    newestFirst: (filter) => server.get('/log', { query: { ...filter, order: 'desc' } }),
    events: (seq, query) => server.get('/log/{seq}/events', { path: { seq: String(seq) }, query }),
    item: (type, name, at) => server.get('/meta/{type}/{name}', { path: { type, name }, query: { at } }),
    diff: (query) => server.get('/log/diff', { query }),
  };
}
