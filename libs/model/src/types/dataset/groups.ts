import { asText, Day } from '@metaledger/expressions';
import { compareNumbers, compareText, isNumber, type JsonObject, shownNumber } from '@metaledger/json';
import { periodLabel } from '../../queries/date-ranges';
import { labelOf } from '../../schema/labels';
import { type Grouping, optionOfValue } from './dimensions';
import { Question } from './question';
import { COMPARED } from './selection';

/** The records that have the same value in each dimension, and their measures. */
export interface Group {
  /** A period is its first day. */
  keys: unknown[];
  values: unknown[];
  earlier?: unknown[];
}

/** The names of the records that each lookup dimension has, by their ids. */
export type RecordNames = ReadonlyMap<string, ReadonlyMap<string, unknown>>;

const SLICE = 500;
const COLLATOR = new Intl.Collator('en');

/** Turns what the database gave for one set of dimensions into rows. */
export class Groups {
  constructor(
    private readonly question: Question,
    readonly groupings: readonly Grouping[],
  ) {}

  /** A group that only one of the two periods has is empty in the other. */
  *merged(current: readonly unknown[][], earlier?: readonly unknown[][]): Generator<void, Group[], void> {
    const { measures, periods } = this.question;
    const [width, empty, groups] = [this.groupings.length, measures.valuesOf(), new Map<string, Group>()];
    const groupOf = (keys: unknown[]): Group => {
      const key = JSON.stringify(keys);
      const group = groups.get(key) ?? { keys, values: empty, earlier: earlier && empty };
      groups.set(key, group);
      return group;
    };
    for (const cells of current) {
      groupOf(cells.slice(0, width)).values = measures.valuesOf(cells.slice(width));
      yield;
    }
    for (const cells of earlier ?? []) {
      const keys = this.groupings.map(({ dimension, unit }, at) => {
        const key = cells[at];
        return key instanceof Date && !unit ? periods.aligned(dimension.field, key) : key;
      });
      groupOf(keys).earlier = measures.valuesOf(cells.slice(width));
      yield;
    }
    return [...groups.values()];
  }

  /** The main rows have the selection's order and window. A null is last, whichever way the order goes. */
  *sorted(groups: readonly Group[], names: RecordNames, isMain: boolean): Generator<void, Group[], void> {
    const { limit = Infinity, offset = 0 } = isMain ? this.question.selection : {};
    const criteria = this.criteria(names, isMain);
    const compare = (left: Keyed, right: Keyed): number => {
      for (const [at, { sign }] of criteria.entries()) {
        const [one = null, other = null] = [left.by[at], right.by[at]];
        const difference =
          one === null || other === null
            ? Number(one === null) - Number(other === null)
            : sign * compareValues(one, other);
        if (difference !== 0) return difference;
      }
      return 0;
    };
    let best: Keyed[] = [];
    for (
      let from = 0, size = SLICE;
      from < groups.length;
      from += size, size = Math.max(SLICE, Math.floor(best.length / 8))
    ) {
      const more = groups.slice(from, from + size).map((group) => ({ group, by: criteria.map(({ of }) => of(group)) }));
      best = best
        .concat(more)
        .sort(compare)
        .slice(0, offset + limit);
      yield;
    }
    return best.slice(offset).map(({ group }) => group);
  }

  row({ keys, values, earlier }: Group, names: RecordNames): JsonObject {
    const { measures, selection } = this.question;
    const shown = (all: readonly unknown[], suffix: string): [string, unknown][] =>
      selection.measures.map((name) => [name + suffix, shownValue(all[measures.names.indexOf(name)])]);
    return Object.fromEntries([
      ...this.groupings.map((grouping, at): [string, unknown] => [
        grouping.dimension.name,
        labelFor(grouping, keys[at], names),
      ]),
      ...shown(values, ''),
      ...(earlier ? shown(earlier, COMPARED) : []),
    ]);
  }

  /** The values as the records have them, and for a period its first day. */
  rawRow({ keys }: Group): JsonObject {
    return Object.fromEntries(
      this.groupings.map(({ dimension, field, unit }, at) => {
        const key = keys[at];
        return [
          dimension.name,
          unit && key instanceof Date ? periodLabel(key, 'day') : (optionOfValue(field, key)?.value ?? shownValue(key)),
        ];
      }),
    );
  }

  private criteria(names: RecordNames, isMain: boolean): Criterion[] {
    const { order, measures, selection } = this.question;
    const labelAt =
      (at: number) =>
      ({ keys }: Group): unknown => {
        const [grouping, key] = [this.groupings[at] as Grouping, keys[at]];
        return key instanceof Date || !(grouping.field.options ?? names.get(grouping.dimension.name))
          ? key
          : labelFor(grouping, key, names);
      };
    const given = (isMain ? order : []).map(({ name, isDescending }): Criterion => {
      const sign = isDescending ? -1 : 1;
      const [dimension, measure] = [
        this.groupings.findIndex((one) => one.dimension.name === name),
        measures.names.indexOf(name),
      ];
      if (dimension >= 0) return { sign, of: labelAt(dimension) };
      const compared = measures.names.indexOf(name.slice(0, -COMPARED.length));
      return { sign, of: ({ values, earlier }) => (measure >= 0 ? values[measure] : earlier?.[compared]) };
    });
    const stages = isMain && selection.stageOrder?.map(asText);
    const stageOf = ({ keys: [key = null] }: Group): unknown =>
      stages && key !== null && stages.includes(asText(key)) ? stages.indexOf(asText(key)) : null;
    const ties = this.groupings.map((_, at) => labelAt(at));
    const raw = this.groupings.map(
      (_, at) =>
        ({ keys }: Group): unknown =>
          keys[at],
    );
    return [...given, ...[...(stages ? [stageOf] : []), ...ties, ...raw].map((of) => ({ sign: 1, of }))];
  }
}

interface Criterion {
  sign: number;
  of: (group: Group) => unknown;
}

interface Keyed {
  group: Group;
  by: unknown[];
}

function compareValues(left: unknown, right: unknown): number {
  if (isNumber(left) && isNumber(right)) return compareNumbers(left, right);
  if (typeof left !== 'string' && typeof right !== 'string') return Number(left) - Number(right);
  return COLLATOR.compare(asText(left), asText(right)) || compareText(asText(left), asText(right));
}

function shownValue(value: unknown = null): unknown {
  if (value instanceof Date) return value instanceof Day ? periodLabel(value, 'day') : value.toJSON();
  return isNumber(value) ? shownNumber(value) : value;
}

/** An option or a record that is not known by any name shows its value. */
function labelFor({ dimension, field, unit }: Grouping, key: unknown, names: RecordNames): unknown {
  if (unit && key instanceof Date) return periodLabel(key, unit);
  const label =
    key === null
      ? undefined
      : (labelOf(optionOfValue(field, key)?.label) ?? names.get(dimension.name)?.get(asText(key)));
  return label ?? shownValue(key);
}
