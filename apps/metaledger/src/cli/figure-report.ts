import type * as Replies from '../replies';
import { color, counted, print, safe } from '../terminal/terminal';
import { shownValue } from './reports';

const MOST_ROWS = 20;

/** Each widget that would move, with the rows that only one side has. */
export function printFigures({ figures, unchecked }: Replies.MovedFigures): void {
  if (figures.length > 0) print(color.bold('Figures that would move:'));
  for (const { title, before, after, errorBefore, errorAfter, ...place } of figures) {
    print(`  ${placeOf(place)}${title ? ` (${safe(title)})` : ''}`);
    const [was, is] = [before, after].map((rows) => rows?.map(rowText));
    const gone = was ? onlyIn(was, is) : [errorBefore ? safe(errorBefore.message) : 'The widget is new.'];
    const come = is ? onlyIn(is, was) : [errorAfter ? safe(errorAfter.message) : 'The widget goes.'];
    for (const line of gone) print(color.red(`    - ${line}`));
    for (const line of come) print(color.green(`    + ${line}`));
    if (gone.length + come.length === 0) print('    Its rows come in another order.');
  }
  for (const { reason, ...place } of unchecked)
    print(color.yellow(`${placeOf(place)} was not compared. ${safe(reason)}`));
}

const placeOf = ({
  dashboard,
  widget,
  organizationId,
}: Omit<Replies.MovedFigures['unchecked'][number], 'reason'>): string =>
  safe(`${dashboard}/${widget}${organizationId === undefined ? '' : ` in ${organizationId}`}`);

const rowText = (row: Record<string, unknown>): string =>
  Object.entries(row)
    .map(([name, value]) => `${safe(name)}: ${shownValue(value)}`)
    .join(', ');

function onlyIn(rows: string[], others: string[] = []): string[] {
  const known = new Set(others);
  const own = rows.filter((row) => !known.has(row));
  const more = own.length - MOST_ROWS;
  return more > 0 ? [...own.slice(0, MOST_ROWS), `and ${counted(more, 'more row')}`] : own;
}
