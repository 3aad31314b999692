import { type Command, InvalidArgumentError, Option } from 'commander';
import { STORE_FORMS, storeKindOf } from '@metaledger/event-log/store-url';
import { wrongCall } from '../terminal/failure';

/** What several commands share. */

/** An option that can also be set as `METALEDGER_<FLAG>`. */
export const setting = (flags: string, description: string): Option =>
  new Option(flags, description).env(
    `METALEDGER_${(/--([\w-]+)/.exec(flags)?.[1] ?? '').toUpperCase().replaceAll('-', '_')}`,
  );

export function whole(text: string): number {
  if (!/^\d{1,15}$/.test(text)) throw new InvalidArgumentError('It must be a whole number.');
  return Number(text);
}

export const wholes = (text: string, earlier: number[] = []): number[] => [
  ...earlier,
  ...text.split(',').map((part) => whole(part.trim())),
];

export const joined = (text: string, earlier?: string): string => (earlier === undefined ? text : `${earlier},${text}`);

/** Commander's own complaint would repeat the URL, password and all. */
function storeUrl(text: string): string | undefined {
  if (text === '') return undefined;
  if (storeKindOf(text)) return text;
  throw wrongCall(`The store must be ${STORE_FORMS}.`);
}

const dataOption = (): Option =>
  setting('--data <folder>', 'the folder of the embedded log and the generated keys').default('.metaledger');

export const onStore = (command: Command): Command =>
  command
    .addOption(dataOption())
    .addOption(setting('--store <url>', `${STORE_FORMS} (default: a file in --data)`).argParser(storeUrl));

export const onServer = (command: Command): Command =>
  command
    .addOption(setting('--url <url>', 'the server (default: the local one)'))
    .addOption(setting('--token <token>', "a bearer token (default: the local server's admin token)"))
    .addOption(setting('--organization <id>', 'the organization to act in'))
    .addOption(dataOption())
    .option('--json', 'print JSON');

/** For a command that reads a server, or a log with none. */
export const onHistory = (command: Command): Command =>
  onServer(command)
    .option('--file <file>', 'read an export from /log/export, and no server')
    .addOption(setting('--store <url>', 'read this store, and no server').argParser(storeUrl))
    .addHelpText(
      'after',
      '\nWith --data and neither --url nor --token, the log in that folder is read, with no server.',
    );

export const MERGE_ORGANIZATIONS = "merge into organizations' copies, and set aside their items that would break";

export const withBundleOptions = (command: Command): Command =>
  onServer(command)
    .argument('<path>', 'a folder of definitions, or a bundle file')
    .option('--package <id>', 'the package that takes the items which name none')
    .option('--prune', "delete the package's items that the files lack")
    .option('--exclude <types>', 'types that are neither saved nor pruned, joined by commas; may be repeated', joined)
    .option('--force', 'allow destructive changes, and text that looks like a credential')
    .addOption(new Option('--merge-organizations', MERGE_ORGANIZATIONS).conflicts('change'))
    .option('--move', 'let items leave the packages that they are in')
    .option('--change <name>', 'edit this change and nothing live; `apply` opens it if need be');

/** A command's code is loaded when it runs, so that none pays for Nest or a store that it does not use. */
export const lazily =
  <Name extends string>(load: () => Promise<Record<Name, (...args: never[]) => unknown>>, name: Name) =>
  async (...args: unknown[]): Promise<void> => {
    await (await load())[name](...(args as never[]));
  };

export const OVERRIDE = 'as an admin, do without the approvals that the policy requires; needs --message';
