import { delimiter } from 'node:path';
import { Command, Option } from 'commander';
import { VERSION } from '@metaledger/platform/files/package-files';
import { addAccessCommands } from './access-commands';
import { addHistoryCommands, noteInstants } from './history-commands';
import {
  lazily,
  MERGE_ORGANIZATIONS,
  onServer,
  onStore,
  OVERRIDE,
  setting,
  whole,
  wholes,
  withBundleOptions,
} from './options';

const ENVIRONMENTS = ['prod', 'dev', 'test'];

export function createProgram(): Command {
  const program = new Command('metaledger')
    .description('An event-sourced metadata service.')
    .version(VERSION)
    // Otherwise a value that starts with -V, as a token may, would ask for the version.
    .enablePositionalOptions()
    .exitOverride()
    .hook('preAction', (_, command) => noteInstants(command))
    .showHelpAfterError('Add --help to see the options.');
  addServe(program);
  addFileCommands(program);
  addProgramCommands(program);
  addRename(program);
  addChangeCommands(program);
  addHistoryCommands(program);
  addStoreCommands(program);
  addSecrecyCommands(program);
  addAccessCommands(program);
  addOrganizationCommands(program);
  addSeed(program);
  addAdopt(program);
  return program;
}

function addServe(program: Command): void {
  const definitions = setting(
    '--definitions <path>',
    'a folder of code definitions, or a bundle file; may be repeated',
  );
  onStore(program.command('serve').description('Run the service'))
    .addOption(setting('--port <port>', 'the port to listen on').argParser(whole).default(3000))
    .addOption(setting('--host <host>', 'the address to listen on').default('127.0.0.1'))
    .addOption(
      definitions.argParser((paths, earlier: string[] | undefined) => [
        ...(earlier ?? []),
        ...paths.split(delimiter).filter(Boolean),
      ]),
    )
    .addOption(setting('--seed <env>', "load this environment's seeds at the first start").choices(ENVIRONMENTS))
    .addOption(
      setting('--log-level <level>', 'debug also logs each read')
        .choices(['debug', 'info', 'warn', 'error', 'silent'])
        .default('info'),
    )
    .action(lazily(() => import('../serve/serve.js'), 'serve'));
}

function addFileCommands(program: Command): void {
  program
    .command('init')
    .description('Write a starter folder of definitions')
    .argument('[folder]', 'where to write it', 'definitions')
    .action(lazily(() => import('./commands/init.js'), 'init'));
  program
    .command('check')
    .description('Judge definition files, with no server')
    .argument('<paths...>', 'folders of definitions, or bundle files')
    .option('--stored', 'judge them as `apply` would store them, rather than as code')
    .option('--host <file>', "a file that exports a host's `types`, `rules` and `functions`")
    .option('--connection <names...>', 'datasources that exist outside the files')
    .option('--json', 'print JSON')
    .action(lazily(() => import('./commands/check.js'), 'check'));
  withBundleOptions(program.command('plan').description('Show how files differ from the server, and what would break'))
    .option('--as-code', 'show what deploying the files as code would shadow or break')
    .action(lazily(() => import('./commands/apply.js'), 'plan'));
  withBundleOptions(program.command('apply').description('Commit the difference between files and the server'))
    .option('--expect <plan>', 'commit only what this plan showed')
    .option('--override', OVERRIDE)
    .option('-m, --message <text>', "the commit's message")
    .action(lazily(() => import('./commands/apply.js'), 'apply'));
  onServer(program.command('export').description('Write the catalog as files that `apply` reads back'))
    .argument('<folder>', 'where to write them')
    .option('--at <moment>', 'a seq or an ISO time')
    .option('--exclude <types>', 'types to leave out, joined by commas')
    .option('--all-organizations', "add every organization's items, which are left out by default")
    .option('--clean', "remove the folder's other definition files")
    .action(lazily(() => import('./commands/export.js'), 'exportFiles'));
  program
    .command('schemas')
    .description('Write the JSON Schemas, for editors')
    .argument('<folder>', 'where to write them')
    .action(lazily(() => import('./commands/schemas.js'), 'schemas'));
}

function addProgramCommands(program: Command): void {
  onServer(program.command('types').description("Write TypeScript for each object's records"))
    .argument('[paths...]', 'folders of definitions, or bundle files (default: ask the server)')
    .requiredOption('--out <file>', 'where to write it')
    .option('--check', 'write nothing, and fail if the file is out of date')
    .option('--change <name>', 'take the objects as they would be after the merge of this change')
    .action(lazily(() => import('./commands/types.js'), 'types'));
  onServer(
    program.command('mcp').description("Offer a server's tools for AI agents over standard input and output"),
  ).action(lazily(() => import('./commands/mcp.js'), 'mcp'));
}

function addRename(program: Command): void {
  onServer(program.command('rename').description('Rename an item or a part of it, with its dependants and records'))
    .argument('<type>')
    .argument('<name>')
    .argument('<to>', 'the new name')
    .option('--field <name>', 'rename this field of the object, and not the object')
    .option('--measure <name>', 'rename this measure of the dataset')
    .option('--dimension <name>', 'rename this dimension of the dataset')
    .option('--dry-run', 'show every edit, and commit nothing')
    .option('--change <name>', 'put the rename in this open change')
    .option('--override', OVERRIDE)
    .option('-m, --message <text>', "the commit's message")
    .action(lazily(() => import('./commands/rename.js'), 'rename'));
}

function addChangeCommands(program: Command): void {
  const change = program.command('change').description('Review, approve and merge change requests');
  const commands = (): Promise<typeof import('./commands/change.js')> => import('./commands/change.js');
  const onChange = (name: string, description: string): Command =>
    onServer(change.command(name).description(description)).argument('<name>', "the change's name");
  onServer(change.command('list').description('List changes, newest first'))
    .addOption(new Option('--status <status>', 'only these').choices(['open', 'merged', 'closed']))
    .action(lazily(commands, 'list'));
  onChange('show', 'Show what a change would do, and its digest').action(lazily(commands, 'show'));
  onChange('approve', 'Approve a change')
    .option('--digest <digest>', 'approve only what `show` showed (default: the change as it is now, which is printed)')
    .option('-m, --message <text>', 'a comment')
    .action(lazily(commands, 'approve'));
  onChange('merge', 'Make a change live, as one commit')
    .option('--digest <digest>', 'merge only what `show` showed')
    .option('--merge-organizations', MERGE_ORGANIZATIONS)
    .option('--force', 'allow destructive changes')
    .option('--override', OVERRIDE)
    .option('-m, --message <text>', "the commit's message")
    .action(lazily(commands, 'merge'));
  onChange('close', 'End a change without merging it')
    .option('-m, --message <text>', "the commit's message")
    .action(lazily(commands, 'close'));
}

function addSecrecyCommands(program: Command): void {
  onServer(program.command('erase').description('Remove old bodies of an item from the log, for good'))
    .argument('<type>')
    .argument('<name>')
    .requiredOption('--reason <text>', "why; it becomes the commit's message, which cannot be erased")
    .option('--versions <versions>', 'joined by commas; may be repeated (default: all that are out of use)', wholes)
    .option('--dry-run', 'show what would go, and erase nothing')
    .action(lazily(() => import('./commands/erase.js'), 'erase'));
  onServer(program.command('reseal').description("Seal every secret again, with the server's present key")).action(
    lazily(() => import('./commands/reseal.js'), 'reseal'),
  );
}

const VERIFIER_KEY = 'the line that /log/key gives, or a file that holds it';

function addStoreCommands(program: Command): void {
  onStore(
    program.command('verify').description('Recompute every hash of a store or an export, or check a proof or evidence'),
  )
    .option('--file <file>', 'an export from /log/export')
    .option('--head <seq:hash>', 'a head that was noted elsewhere, which exposes a cut or rewritten tail')
    .addOption(new Option('--proof <file>', 'a proof from /log/SEQ/proof; needs no log').conflicts(['file', 'head']))
    .addOption(
      new Option('--evidence <folder>', 'what `evidence` wrote; needs no log').conflicts(['file', 'head', 'proof']),
    )
    .option('--key <key>', VERIFIER_KEY)
    .option('--json', 'print JSON')
    .action(lazily(() => import('./commands/verify.js'), 'verify'));
  onServer(program.command('witness').description('Prove that the log has only grown since the last run'))
    .requiredOption('--state <file>', 'where the last checkpoint is kept')
    .requiredOption('--key <key>', VERIFIER_KEY)
    .action(lazily(() => import('./commands/proofs.js'), 'witness'));
  onStore(program.command('replay').description('Print the bundle that was served at a moment, with no server'))
    .option('--file <file>', 'an export from /log/export')
    .option('--at <moment>', 'a seq or an ISO time (default: the end)')
    .option('--json', 'accepted for uniformity: the bundle is JSON')
    .action(lazily(() => import('./commands/replay.js'), 'replay'));
  onStore(
    program
      .command('backup')
      .description('Write the log and its SQLite records to a file; safe beside a running server'),
  )
    .argument('<file>')
    .option('--log-only', 'leave the records out')
    .option('--salvage', 'write a damaged log as far as it is sound, and say where it stops')
    .option('--json', 'print JSON')
    .action(lazily(() => import('./commands/backup.js'), 'backup'));
  onStore(program.command('restore').description('Load a backup into an empty store of any kind'))
    .argument('<file>')
    .option('--log-only', 'leave the records that it holds out')
    .option('--json', 'print JSON')
    .action(lazily(() => import('./commands/backup.js'), 'restore'));
}

function addOrganizationCommands(program: Command): void {
  const organization = program.command('organization').description('List and remove organizations');
  onServer(organization.command('list').description('Show what each organization has, and has to attend to')).action(
    lazily(() => import('./commands/organization.js'), 'list'),
  );
  onServer(
    organization.command('remove').description("Remove an organization's items, drafts, changes, tokens and records"),
  )
    .argument('<id>')
    .option('--dry-run', 'count what would go, and remove nothing')
    .option('--force', 'confirm it; records cannot be brought back')
    .option('--erase', 'also erase from the log every body that its items have had')
    .option('-m, --message <text>', "the commit's message")
    .action(lazily(() => import('./commands/organization.js'), 'remove'));
}

function addSeed(program: Command): void {
  onServer(program.command('seed').description('Load the records of the served seeds'))
    .addOption(
      new Option('--env <env>', 'the environment whose seeds are loaded').choices(ENVIRONMENTS).default('prod'),
    )
    .option('--dry-run', 'show what would be loaded, and change nothing')
    .action(lazily(() => import('./commands/seed.js'), 'seed'));
}

function addAdopt(program: Command): void {
  onServer(
    program
      .command('adopt')
      .description("Make a node's database, and what another log wrote in it, belong to this log"),
  )
    .argument('<datasource>')
    .option('--empty', 'leave what the other log wrote out of reach, and do not serve it under its names')
    .option('--dry-run', 'show what would be adopted, and change nothing')
    .option('-m, --message <text>', "the commit's message")
    .action(lazily(() => import('./commands/adopt.js'), 'adopt'));
}
