import { type Command, Option } from 'commander';
import { complain } from '../terminal/terminal';
import { lazily, onHistory, onServer, whole } from './options';

export function addHistoryCommands(program: Command): void {
  const history = (): Promise<typeof import('./commands/history.js')> => import('./commands/history.js');
  onHistory(program.command('log').description('List commits, newest first'))
    .option('--type <type>', 'only commits that touch this type')
    .option('--name <name>', 'only commits that touch this name')
    .option('--actor <name>', 'only commits of this actor')
    .option('--package <id>', 'only commits that touch this package')
    .option('--override', 'only commits that overrode the approvals')
    .option('--force', 'only commits that were forced')
    .option('--change <name>', 'only commits of this change')
    .option('--approver <name>', 'only merges that this actor had approved')
    .option('--after <seq>', 'only commits after this one', whole)
    .option('--before <seq>', 'only commits before this one', whole)
    .option('--since <time>', 'only commits at or after this ISO time')
    .option('--until <time>', 'only commits at or before this ISO time')
    .option('-n, --limit <count>', 'how many at most (default: all)', whole)
    .addOption(new Option('--csv', 'print CSV, a row for each event').conflicts('json'))
    .addOption(
      new Option('-f, --follow', 'print commits as they land, from --after or from now').conflicts([
        'before',
        'file',
        'since',
        'until',
      ]),
    )
    .addOption(
      new Option('--grep <text>', 'list the versions of items that hold this text, in its exact spelling').conflicts([
        ...['csv', 'override', 'force', 'change', 'approver', 'file'],
        'follow',
        'package',
        'since',
        'until',
      ]),
    )
    .action((options: { grep?: string }, command: Command) =>
      (options.grep === undefined
        ? lazily(() => import('./commands/log.js'), 'log')
        : lazily(() => import('./commands/grep.js'), 'grep'))(options, command),
    );
  onHistory(program.command('show').description('Print an item, now or in the past'))
    .argument('<type>')
    .argument('<name>')
    .option('--at <moment>', 'a seq or an ISO time')
    .action(lazily(history, 'show'));
  onHistory(program.command('diff').description('Show how the catalog differs between two moments'))
    .option('--from <moment>', 'a seq or an ISO time (default: the commit before --to)')
    .option('--to <moment>', 'a seq or an ISO time (default: now)')
    .option('--type <type>', 'only the items of this type')
    .option('--name <name>', 'only the items of this name')
    .action(lazily(history, 'diff'));
  onServer(
    program.command('evidence').description('Write the report, the tables and the proofs for an audit of a period'),
  )
    .requiredOption('--out <folder>', 'where to write them')
    .option('--since <time>', 'an ISO time (default: the first commit)')
    .option('--until <time>', 'an ISO time (default: now)')
    .action(lazily(() => import('./commands/evidence.js'), 'evidence'));
}

/** A bare date is a day's start, except as the end of a period. People must not have to guess which. */
export function noteInstants(command: Command): void {
  for (const [option, value] of Object.entries(command.opts())) {
    if (!['at', 'from', 'to', 'since', 'until'].includes(option) || !/^\d{4}-\d\d-\d\d$/.test(String(value))) continue;
    const [part, time] = option === 'until' ? ['end', '23:59:59.999'] : ['start', '00:00:00.000'];
    complain(`--${option} ${String(value)} is taken as the ${part} of that day in UTC: ${String(value)}T${time}Z.`);
  }
}
