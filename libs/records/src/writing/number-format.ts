import { mayNumberBy, type NumberPart, numberPartsOf } from '@metaledger/model';
import { textOfValue } from '../columns/codec';
import { type Column, isBlank, type Table } from '../columns/table';
import type { Values } from '../rules/value-checks';

/** An autonumber's format, with one record's values in its `{field}` parts. */
export class NumberFormat {
  /** The fields that it is made of, with the record's values. */
  readonly filled: [Column, string][] = [];
  /** Set if a value runs into the count or into another value, so that two series could spell the same text. */
  readonly isAmbiguous: boolean;
  private readonly parts: NumberPart[];

  constructor(table: Table, column: Column, values: Values) {
    const written = numberPartsOf(column.field);
    const varies = (part?: NumberPart): boolean => part?.kind === 'field' || part?.kind === 'count';
    this.isAmbiguous = written.some((part, at) => varies(part) && varies(written[at + 1]));
    this.parts = written.map((part) => {
      const source = part.kind === 'field' ? table.columns.get(part.name) : undefined;
      if (!source || !mayNumberBy(source.field)) return part;
      const text = isBlank(values.get(source)) ? '' : textOfValue(values.get(source));
      this.filled.push([source, text]);
      return { kind: 'text', text };
    });
  }

  textOf(count: number, now: string): string {
    const dates: Record<string, string> = {
      YYYY: now.slice(0, 4),
      YY: now.slice(2, 4),
      MM: now.slice(5, 7),
      DD: now.slice(8, 10),
    };
    const written = (part: NumberPart): string => {
      if (part.kind === 'count') return String(count).padStart(part.width, '0');
      return part.kind === 'date' ? part.text.replace(/YYYY|YY|MM|DD/g, (token) => dates[token] ?? token) : part.text;
    };
    return this.parts.map(written).join('');
  }

  /** The characters before the count and after it, with a null for each that may be any digit. */
  get around(): [before: (string | null)[], after: (string | null)[]] {
    const at = this.parts.findIndex(({ kind }) => kind === 'count');
    const characters = this.parts.map((part) =>
      part.kind === 'count'
        ? Array<null>(part.width).fill(null)
        : Array.from(part.text, (one) => (part.kind === 'date' ? null : one)),
    );
    return [characters.slice(0, at).flat(), characters.slice(at + 1).flat()];
  }

  /** The count in a text that fits the format. */
  countIn(text: string): number | undefined {
    const [before, after] = this.around;
    const all = Array.from(text);
    const digits = all.slice(before.length, all.length - after.length).join('');
    const fits = (wanted: (string | null)[], from: number): boolean =>
      wanted.every((one, at) => one === null || all[from + at] === one);
    const isCount = /^\d+$/.test(digits) && digits.length <= MOST_COUNT_DIGITS;
    return isCount && fits(before, 0) && fits(after, all.length - after.length) ? Number(digits) : undefined;
  }
}

export const MOST_COUNT_DIGITS = 15;
