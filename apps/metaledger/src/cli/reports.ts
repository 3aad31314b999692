import type { Located, Sources } from '@metaledger/definitions';
import type { Finding } from '@metaledger/model';
import type * as Replies from '../replies';
import { EXIT } from '../terminal/failure';
import { color, counted, print, printJson, safe } from '../terminal/terminal';

const LONGEST_VALUE = 160;

type Item = Pick<Replies.ItemDifference, 'type' | 'name' | 'organizationId'>;

export const itemName = ({ type, name, organizationId }: Item): string =>
  safe(`${type}/${name}${organizationId === undefined ? '' : ` (${organizationId})`}`);

/** The server's hints speak of parameters, which are flags here. */
const inFlags = (hint: string): string =>
  hint
    .replace('Send force=true', 'Add --force')
    .replace('move=true', '--move')
    .replace('apply with force', 'apply with --force')
    .replace('send organizations=merge', 'add --merge-organizations')
    .replace('Send organizations=merge', 'Add --merge-organizations');

export function printFindings(findings: readonly Located[]): void {
  for (const { file, line, column, severity, rule, item, path, message, hint } of findings) {
    const place = file === undefined ? '' : `${safe(file)}:${line ?? 1}${column === undefined ? '' : `:${column}`}: `;
    const subject = item.name === '' ? '' : ` ${itemName(item)}${path && ` at ${safe(path)}`}`;
    print(
      `${color.bold(place)}${(severity === 'error' ? color.red : color.yellow)(severity)} ${color.dim(`[${safe(rule)}]`)}${subject}: ${safe(message)}`,
    );
    if (hint) print(color.dim(`    ${safe(inFlags(hint))}`));
  }
}

export function tally(findings: readonly Located[]): string {
  const errors = findings.filter(({ severity }) => severity === 'error').length;
  return `${counted(errors, 'error')}, ${counted(findings.length - errors, 'warning')}`;
}

const STYLES = {
  create: ['+', color.green],
  update: ['~', color.yellow],
  rename: ['>', color.yellow],
  delete: ['-', color.red],
  disable: ['~', color.yellow],
  enable: ['~', color.yellow],
} as const;

export function printChange(action: keyof typeof STYLES, subject: string): void {
  const [sign, paint] = STYLES[action];
  print(paint(`${sign} ${subject}${action === 'disable' || action === 'enable' ? `, ${action}d` : ''}`));
}

type Difference = Replies.ServedDifference;

export function printAction({
  action,
  renamedFrom,
  renamed = [],
  shadowed,
  ...item
}: Omit<Difference, 'added' | 'removed' | 'changed'>): void {
  const former = renamedFrom === undefined ? '' : `, renamed from ${safe(renamedFrom)}`;
  printChange(action, `${itemName(item)}${former}${shadowed ? ', which code shadows' : ''}`);
  for (const { part, from, to } of renamed)
    print(color.yellow(`    > ${part} ${safe(to)}, renamed from ${safe(from)}`));
}

export function printOutcomes({ organizations = [] }: Pick<Replies.Applied, 'organizations'>): void {
  for (const { outcome, version = '', parts, field, to = '', ...item } of organizations) {
    const name = itemName(item);
    if (outcome === 'merged') printChange('update', `${name}, merged`);
    else if (outcome === 'renamed')
      printChange('rename', `${name}${field === undefined ? '' : ` field ${safe(field)}`}, renamed to ${safe(to)}`);
    else
      printChange(
        'delete',
        `${name}${parts ? ` at ${safe(parts.join(', '))}` : ''}, set aside; its version ${version} has its body`,
      );
  }
}

export function printAccess({ access = [], moreAccess }: Pick<Replies.Plan, 'access' | 'moreAccess'>): void {
  if (access.length > 0) print(color.bold('Access to records:'));
  for (const { gained, text } of access) print(`    ${(gained.length > 0 ? color.yellow : String)(safe(text))}`);
  if (moreAccess) print(`    And ${counted(moreAccess, 'more change')}.`);
}

export function shownValue(value: unknown, longest = LONGEST_VALUE): string {
  const text = value === undefined ? 'nothing' : JSON.stringify(value);
  return safe(text.length > longest ? `${text.slice(0, longest)}…` : text);
}

/** A new or deleted item is one line. A changed one has a line for each key. `whole` is for a reviewer, who must see all that is new. */
export function printDifferences(changes: readonly Difference[], { whole = false } = {}): void {
  for (const change of changes) {
    printAction(change);
    if (change.erased) print(color.dim('    A body was erased, so the difference cannot be shown.'));
    if (change.action !== 'delete' && (change.action !== 'create' || whole)) printKeys(change, whole);
  }
}

export function printKeys(
  { action, added, removed, changed }: Omit<Replies.SettingDifference, 'setting'>,
  whole = false,
): void {
  const shown = (value: unknown): string => shownValue(value, whole ? Infinity : LONGEST_VALUE);
  for (const { path, value } of added) print(color.green(`    + ${safe(path)}: ${shown(value)}`));
  for (const { path, value } of removed) print(color.red(`    - ${safe(path)}: ${shown(value)}`));
  for (const { path, from, to } of changed)
    if (action === 'create') print(color.green(`    + ${safe(path)}: ${shown(to)}`));
    else print(`    ${color.yellow(`~ ${safe(path)}:`)} ${color.red(shown(from))} → ${color.green(shown(to))}`);
}

export function changeCounts(changes: readonly { action: string }[]): string {
  const count = (wanted: string): number => changes.filter(({ action }) => action === wanted).length;
  const rare = ['rename', 'disable', 'enable'].map((action) =>
    count(action) > 0 ? ` ${count(action)} ${action}d,` : '',
  );
  return `${count('create')} new, ${count('update')} changed,${rare.join('')} ${count('delete')} deleted`;
}

export function reportRefusal(
  { json }: { json?: boolean },
  refusal: { success: false; code: string; message: string; issues: Finding[] },
): void {
  process.exitCode = EXIT.failed;
  if (json) printJson(refusal);
  else {
    printFindings(refusal.issues);
    printRefusal('Refused', refusal, refusal.issues);
  }
}

export function printRefusal(
  verdict: string,
  { code, message }: { code: string; message: string },
  issues: readonly Finding[],
): void {
  const why = issues.length > 0 ? `${tally(issues)}.` : safe(message);
  print(
    `${color.red(`${verdict} (${safe(code)})`)}: ${why}${code === 'DESTRUCTIVE_CHANGE' ? ' Add --force if you mean it.' : ''}`,
  );
}

/** The types among some files that describe behaviour which Metaledger does not carry out. */
export const typesNotRun = ({ items }: Sources): string[] =>
  [...new Set(items.flatMap(({ definition: { type } }) => (type.isNotRun ? type.name : [])))].sort();

export function printNotRun(types: readonly string[]): void {
  if (types.length > 0) print(color.yellow(`Kept but not run by Metaledger: ${types.join(', ')}.`));
}
