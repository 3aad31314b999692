import type { Command } from 'commander';
import { existsSync } from 'node:fs';
import { DataFolder } from '@metaledger/platform/files/data-folder';
import { historyOf, type HistorySource, type SourceOptions } from './history-source';
import { connect } from './server';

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
