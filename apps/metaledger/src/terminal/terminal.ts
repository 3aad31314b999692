import { escapedCharacter, spelledOut } from '@metaledger/json/quote';
import picocolors from 'picocolors';

export const color = picocolors.createColors(
  !process.env.NO_COLOR && (process.stdout.isTTY || Boolean(process.env.FORCE_COLOR)),
);

export const safe = spelledOut;

/** JSON escapes the low control codes itself. This escapes the rest, and the text stays the same JSON. */
export const safeJson = (json: string): string =>
  json.replace(/[\u007f-\u009f\p{Bidi_Control}\u2028\u2029]/gu, escapedCharacter);

/** The caller has made the user's parts of the line safe, before colouring them. */
export function print(line = ''): void {
  process.stdout.write(`${line}\n`);
}

export function printJson(value: unknown, indent = 2): void {
  print(safeJson(JSON.stringify(value, null, indent)));
}

export function complain(message: string): void {
  clearProgress();
  process.stderr.write(`metaledger: ${safe(message)}\n`);
}

export const counted = (count: number, noun: string): string =>
  `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;

const PROGRESS_MS = 100;
let shownAt = -Infinity;

/** One line that rewrites itself, on a terminal only. `now` shows it even if the last was a moment ago. */
export function progress(text: () => string, now = false): void {
  if (!process.stderr.isTTY || (!now && performance.now() - shownAt < PROGRESS_MS)) return;
  shownAt = performance.now();
  process.stderr.write(`\r\x1b[2K${text()}`);
}

export function clearProgress(): void {
  if (shownAt > -Infinity) process.stderr.write('\r\x1b[2K');
  shownAt = -Infinity;
}

/** Passes things through, and shows how many so far. */
export async function* counting<Item>(items: AsyncIterable<Item>, verb: string): AsyncGenerator<Item> {
  let count = 0;
  try {
    for await (const item of items) {
      if (++count % 500 === 0) progress(() => `${verb}: ${count.toLocaleString('en')}`);
      yield item;
    }
  } finally {
    clearProgress();
  }
}

export function printTable(header: string[], rows: string[][]): void {
  const widths = header.map((title, at) => Math.max(title.length, ...rows.map((row) => row[at]?.length ?? 0)));
  const line = (cells: string[]): string =>
    cells
      .map((text, at) => text.padEnd(widths[at] ?? 0))
      .join('  ')
      .trimEnd();
  print(color.bold(line(header)));
  for (const row of rows) print(line(row));
}
