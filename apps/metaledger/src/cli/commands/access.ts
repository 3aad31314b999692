import type { Action } from '@metaledger/model';
import type * as Replies from '../../replies';
import { printRow } from '../../terminal/csv';
import { EXIT } from '../../terminal/failure';
import { color, complain, print, printJson, printTable, safe } from '../../terminal/terminal';
import { type MemberOptions, membershipOf } from '../member-options';
import { connect, type ServerOptions } from '../server';

interface Options extends ServerOptions {
  object?: string;
  field?: string;
  at?: string;
  csv?: boolean;
}

const COLUMNS = [
  'at',
  'seq',
  'kind',
  'name',
  'organizationId',
  'permissionSets',
  'object',
  'field',
  'allows',
  'read',
  'edit',
  'delete',
];

export async function access(options: Options): Promise<void> {
  const { object, field, at } = options;
  const report = await connect(options).get('/access', { query: { object, field, at } });
  if (options.json) printJson(report);
  else (options.csv ? printCsv : printReport)(report);
}

const placeOf = ({ object, field }: Replies.Grant | Replies.Holder): string =>
  field === undefined ? object : `${object}.${field}`;

const requiresOf = (entry: Replies.Grant | Replies.Holder): string =>
  'requires' in entry && entry.requires.length > 0 ? ` (with ${entry.requires.join(' and ')})` : '';

function printReport({ at, seq, grants, holders, notes }: Replies.AccessReport): void {
  const cellsOf = (entry: Replies.Grant | Replies.Holder): string[] => [
    entry.organizationId ?? '-',
    placeOf(entry),
    (entry.allows.join(',') || '-') + requiresOf(entry),
    entry.rows.read ?? '-',
  ];
  const header = ['ORGANIZATION', 'ON', 'ALLOWS', 'READS'];
  print(`Access at ${at}, by the definitions of seq ${seq}.\n`);
  printTable(
    ['PERMISSION SET', ...header],
    grants.map((grant) => [grant.permissionSet, ...cellsOf(grant)].map(safe)),
  );
  print();
  const throughOf = ({ kind, permissionSets }: Replies.Holder): string => permissionSets?.join(',') ?? kind;
  printTable(
    ['HOLDER', 'THROUGH', ...header],
    holders.map((holder) => [holder.actor, throughOf(holder), ...cellsOf(holder)].map(safe)),
  );
  print();
  for (const note of notes) print(color.dim(safe(note)));
}

function printCsv({ at, seq, grants, holders, notes }: Replies.AccessReport): void {
  const printEntry = (
    kind: string,
    name: string,
    sets: readonly string[],
    entry: Replies.Grant | Replies.Holder,
  ): void => {
    const { organizationId = '', object, field = '', allows, rows } = entry;
    const reach = [rows.read, rows.edit, rows.delete].map((text) => text ?? '');
    printRow([
      at,
      String(seq),
      kind,
      name,
      organizationId,
      sets.join(' '),
      object,
      field,
      allows.join(' ') + requiresOf(entry),
      ...reach,
    ]);
  };
  printRow(COLUMNS);
  for (const grant of grants) printEntry('permission set', grant.permissionSet, [grant.permissionSet], grant);
  for (const holder of holders) printEntry(holder.kind, holder.actor, holder.permissionSets ?? [], holder);
  notes.forEach(complain);
}

export async function explain(
  member: string,
  action: Action,
  object: string,
  id: string | undefined,
  options: ServerOptions & MemberOptions & { field?: string },
): Promise<void> {
  const body = { member, action, object, id, field: options.field, ...membershipOf(options) };
  const reply = await connect(options).post('/access/explain', { body });
  if (!reply.allowed) process.exitCode = EXIT.failed;
  if (options.json) printJson(reply);
  else {
    print(color.bold(reply.allowed ? 'Allowed.' : 'Refused.'));
    for (const { allows, message } of reply.reasons)
      print((allows ? color.green : color.red)(`${allows ? '+' : '-'} ${safe(message)}`));
  }
}
