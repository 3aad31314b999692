import type { Located } from '@metaledger/definitions';
import type * as Replies from '../replies';
import { color, counted, print, safe } from './terminal';

const LONGEST_VALUE = 160;

type Item = Pick<Replies.ItemDifference, 'type' | 'name' | 'organizationId'>;

export const itemName = ({ type, name, organizationId }: Item): string =>
  safe(`${type}/${name}${organizationId === undefined ? '' : ` (${organizationId})`}`);

export function printFindings(findings: readonly Located[]): void {
  for (const { file, line, column, severity, rule, item, path, message, hint } of findings) {
    const place = file === undefined ? '' : `${safe(file)}:${line ?? 1}${column === undefined ? '' : `:${column}`}: `;
    const subject = item.name === '' ? '' : ` ${itemName(item)}${path && ` at ${safe(path)}`}`;
    print(
      `${color.bold(place)}${(severity === 'error' ? color.red : color.yellow)(severity)} ${color.dim(`[${safe(rule)}]`)}${subject}: ${safe(message)}`,
    );
    if (hint) print(color.dim(`    ${safe(hint)}`));
  }
}

export function tally(findings: readonly Located[]): string {
  const errors = findings.filter(({ severity }) => severity === 'error').length;
  return `${counted(errors, 'error')}, ${counted(findings.length - errors, 'warning')}`;
}

const STYLES = { create: ['+', color.green], update: ['~', color.yellow], delete: ['-', color.red] } as const;

export function printChange(action: keyof typeof STYLES, subject: string): void {
  const [sign, paint] = STYLES[action];
  print(paint(`${sign} ${subject}`));
}

function shown(value: unknown): string {
  const text = JSON.stringify(value);
  return safe(text.length > LONGEST_VALUE ? `${text.slice(0, LONGEST_VALUE)}…` : text);
}

/** A new or deleted item is one line. A changed one has a line for each key. */
export function printDifferences(changes: readonly Replies.ItemDifference[]): void {
  for (const change of changes) {
    printChange(change.action, itemName(change));
    if (change.action !== 'update') continue;
    for (const { path, value } of change.added) print(color.green(`    + ${safe(path)}: ${shown(value)}`));
    for (const { path, value } of change.removed) print(color.red(`    - ${safe(path)}: ${shown(value)}`));
    for (const { path, from, to } of change.changed)
      print(`    ${color.yellow(`~ ${safe(path)}:`)} ${color.red(shown(from))} → ${color.green(shown(to))}`);
  }
}

export function changeCounts(changes: readonly { action: string }[]): string {
  const count = (wanted: string): number => changes.filter(({ action }) => action === wanted).length;
  return `${count('create')} new, ${count('update')} changed, ${count('delete')} deleted`;
}
