import { Argument, type Command, Option } from 'commander';
import { withMemberOptions } from './member-options';
import { lazily, onServer, whole } from './options';

export function addAccessCommands(program: Command): void {
  const token = program.command('token').description('Create, list, rotate and revoke tokens');
  withMemberOptions(onServer(token.command('create').description('Issue a token, and print it this once')))
    .argument('<name>', 'the actor of whatever it does')
    .option(
      '--roles <roles>',
      'reader, author, publisher, auditor, data-reader, data-writer or admin, joined by commas',
    )
    .option('--expires <time>', 'an ISO time')
    .addHelpText('after', '\nWith --organization, the token is bound to that organization.')
    .action(lazily(() => import('./commands/token.js'), 'create'));
  onServer(token.command('list').description('List every token'))
    .option('--at <moment>', 'a seq or an ISO time')
    .action(lazily(() => import('./commands/token.js'), 'list'));
  onServer(token.command('rotate').description('Give a token a new secret, and print it this once'))
    .argument('<token>', 'its id or its name')
    .option('--overlap <seconds>', 'for how long the present secret goes on working (default: 0)', whole)
    .option('--expires <time>', 'an ISO time (default: it keeps its expiry)')
    .action(lazily(() => import('./commands/token.js'), 'rotate'));
  onServer(token.command('revoke').description('Revoke a token'))
    .argument('<token>', 'its id or its name')
    .action(lazily(() => import('./commands/token.js'), 'revoke'));
  const commands = (): Promise<typeof import('./commands/access.js')> => import('./commands/access.js');
  onServer(program.command('access').description('List who may do what with records, now or in the past'))
    .option('--object <name>', 'only this object')
    .option('--field <name>', 'only this field of the object')
    .option('--at <moment>', 'a seq or an ISO time')
    .addOption(new Option('--csv', 'print CSV, a row for each grant and each holder').conflicts('json'))
    .action(lazily(commands, 'access'));
  withMemberOptions(onServer(program.command('explain').description('Say why a member can or cannot do something')))
    .argument('<member>', "a token's name, or with --permission-sets any name")
    .addArgument(new Argument('<action>').choices(['read', 'create', 'edit', 'delete', 'transfer']))
    .argument('<object>')
    .argument('[id]', "a record's id")
    .option('--field <name>', 'ask about this field too')
    .action(lazily(commands, 'explain'));
}
