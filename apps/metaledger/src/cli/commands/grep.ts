import type { Command } from 'commander';
import { api } from '@metaledger/client';
import { Bodies, checkedEntry, recordsOfLines } from '@metaledger/event-log';
import type * as Replies from '../../replies';
import { wrongCall } from '../../terminal/failure';
import { clearProgress, color, complain, counting, print, printJson, safe } from '../../terminal/terminal';
import { itemName } from '../reports';
import { connect, cutShort, linesFrom } from '../server';
import { typesOf } from '../server-types';
import { placeOf } from './erase';
import type { LogOptions } from './log';

/** The places that no erasure reaches. */
const LASTING = {
  header: "the commit's header",
  change: "a change's text or manifest",
  code: 'the list of deployed code',
};

type Match = Pick<Replies.LogCommit, 'seq' | 'ts' | 'actor'> &
  Pick<Replies.LogEvent, 'type' | 'name' | 'organizationId' | 'version' | 'change'> & {
    in: 'body' | keyof typeof LASTING;
  };

/** It searches an export here, so that the text reaches neither the server nor a proxy's log. */
export async function grep(options: LogOptions & { grep: string }, command: Command): Promise<void> {
  if (command.getOptionValueSource('store') === 'cli')
    throw wrongCall('--grep needs a server, and cannot go with --store.');
  const { grep: text, limit = Infinity, json } = options;
  if (text === '') throw wrongCall('--grep needs a text.');
  const server = connect({ ...options, organization: undefined });
  const types = await typesOf(server);
  const wanted = { ...options, type: options.type === undefined ? undefined : types.require(options.type).name };
  // Bodies are JSON, in which a quote or a line break is escaped.
  const forms = [text, JSON.stringify(text).slice(1, -1)];
  const holds = (stored: string | undefined): boolean => forms.some((form) => stored?.includes(form));
  const matches: Match[] = [];
  const head = await server.get('/log/head');
  let searched = 0;
  for await (const record of counting(recordsOfLines(linesFrom(server, api.get('/log/export'))), 'Searched')) {
    searched++;
    if (!holds(record.header) && !holds(record.payload.toString())) continue;
    const entry = checkedEntry<{ events: Replies.LogEvent[] }>(record);
    const [{ seq, ts, actor, events }, bodies] = [
      entry.header as typeof entry.header & { actor: string },
      new Bodies(entry),
    ];
    const found: Match[] = holds(record.header) ? [{ seq, ts, actor, in: 'header' }] : [];
    for (const { type, name, organizationId, version, change, hash } of events) {
      if (hash === undefined || !holds(bodies.text(hash))) continue;
      found.push({
        seq,
        ts,
        actor,
        type,
        name,
        organizationId,
        version,
        change,
        in: name !== undefined && type !== '_package' ? 'body' : change === undefined ? 'code' : 'change',
      });
    }
    for (const match of found) if (isWanted(match, wanted)) matches.push(match);
  }
  clearProgress();
  if (searched < head.seq) throw cutShort(server);
  const newest = matches.reverse().slice(0, limit);
  if (json) printJson({ matches: newest });
  else newest.forEach(printMatch);
  if (matches.length === 0 && !json) complain('The log does not hold that text.');
}

function isWanted(
  match: Match,
  { type, name, actor, organization, after = 0, before = Infinity }: LogOptions,
): boolean {
  const pairs = [
    [type, match.type],
    [name, match.name],
    [actor, match.actor],
    [organization, match.organizationId],
  ];
  return match.seq > after && match.seq < before && pairs.every(([asked, found]) => (asked ?? found) === found);
}

function printMatch(match: Match): void {
  const { seq, ts, actor, type = '', name = '', organizationId } = match;
  const place =
    match.in === 'body'
      ? `${itemName({ type, name, organizationId })} ${placeOf(match)}`
      : color.red(`${LASTING[match.in]}, which cannot be erased`);
  print(`${color.yellow(`seq ${seq}`)}  ${safe(ts)}  ${color.bold(safe(actor))}  ${place}`);
}
