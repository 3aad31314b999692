import { durationText, EXPRESSION_LIMITS, isDuration, NotComputed, weightOf } from '@metaledger/expressions';
import { Digits, printExact, shownNumber } from '@metaledger/json';
import { type Field, fieldOf, isComputed, type ObjectBody, STAMPS } from '@metaledger/model';
import { Pacer } from '@metaledger/platform';
import type { Row } from '../columns/table';
import { objectOf } from '../tables/tables';
import { type Needs, needsOf } from './needs';
import { ExactTotal, newRun, RecordView } from './record-view';
import type { RelatedRecords } from './related-records';

/** All the formulas of one record may give this much text. */
const MOST_BYTES = 4 * 1024 * 1024;

/** The formulas and summaries that a read shows, and what they need. */
export interface Computed {
  fields: [name: string, field: Field][];
  needs: Needs;
}

const ofWholeRecords = new WeakMap<ObjectBody, Computed>();

export function computedOf(object: ObjectBody, only?: readonly string[]): Computed {
  const known = only ? undefined : ofWholeRecords.get(object);
  if (known) return known;
  const fields = Object.entries(object.fields).filter(
    ([name, field]) => isComputed(field) && !Object.hasOwn(STAMPS, name) && (only?.includes(name) ?? true),
  );
  const computed = {
    fields,
    needs: needsOf(
      object,
      fields.map(([name]) => [name]),
    ),
  };
  if (!only) ofWholeRecords.set(object, computed);
  return computed;
}

/**
 * Adds formulas and summaries to records. One that cannot be computed is null. It returns how many records it has
 * finished, which is fewer than all once their computed values pass `mostBytes`.
 */
export async function addComputed(
  related: RelatedRecords,
  object: ObjectBody,
  { fields, needs }: Computed,
  records: readonly Row[],
  mostBytes: number,
): Promise<number> {
  const views = records.map((record) => new RecordView(object, record, related.tables.functions));
  if (needs.links.size + needs.summaries.length > 0) await related.load(views, needs);
  const columns = fields.map(([name, field]) => ({ name, field, isDay: showsDay(related, field) }));
  const pacer = new Pacer();
  let total = 0;
  for (const [at, view] of views.entries()) {
    let bytes = 0;
    for (const { name, field, isDay } of columns) {
      const [run, known] = [newRun(related.now), field.type === 'summary' && view.computed.get(name)];
      const value =
        known instanceof ExactTotal
          ? known.shown
          : bytes < MOST_BYTES
            ? shown(view.valueOf(name, field, run), field, isDay)
            : null;
      bytes += weightOf(value, MOST_BYTES) * 16;
      view.values[name] = value;
      if (run.budget.stepsLeft < EXPRESSION_LIMITS.expressionSteps - 1000 && pacer.isDue) await pacer.pause();
    }
    if ((total += bytes) >= mostBytes) return at + 1;
    if (pacer.isDue) await pacer.pause();
  }
  return records.length;
}

/** A day and a moment are both times while they are computed. */
function showsDay({ tables }: RelatedRecords, { returnType, summaryOperations: summary }: Field): boolean {
  const child = summary && tables.find(summary.object);
  const source = child && fieldOf(objectOf(child), summary.field);
  return (returnType ?? source?.returnType ?? source?.type) === 'date';
}

function shown(value: unknown, field: Field, isDay: boolean): unknown {
  if (typeof value !== 'object' || value === null)
    return typeof value === 'number' && !Number.isFinite(value) ? null : value;
  if (value instanceof NotComputed) return null;
  if (value instanceof Digits) return shownNumber(value, field.scale);
  if (value instanceof Date) return value.toISOString().slice(0, isDay ? 10 : undefined);
  if (value instanceof Uint8Array) return Buffer.from(value).toString('base64');
  if (isDuration(value)) return durationText(value);
  return Symbol.toStringTag in value ? (value as { toString(): string }).toString() : JSON.parse(printExact(value));
}
