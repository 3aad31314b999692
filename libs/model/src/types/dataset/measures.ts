import { ARITHMETIC, doubleOf, isNumber, type Numeric, printExact, quote } from '@metaledger/json';
import { holdsJson } from '../../queries/operands';
import { Rows } from '../../queries/planner';
import { every, fieldLike, type Value, valueTypeOf } from '../../queries/query';
import { NotQueryable } from '../../queries/setting';
import type { DatasetBody, Measure } from './dataset-shape';
import { FIGURE_LIMITS, memberNamed } from './selection';

/** What the database adds up: one aggregate, over the rows that pass some filters. */
interface Part {
  name: 'count' | 'count_distinct' | 'sum' | 'min' | 'max';
  field?: string;
  filters: readonly unknown[];
}

type Operator = NonNullable<Measure['derived']>['op'];

/** A value of each group: a part, or a calculation on earlier steps. */
type Step = { part: number } | { op: Operator; of: number[] };

interface Needed {
  measure: Measure;
  filterId?: number;
}

const MOST_STEPS = 200;
export const TOO_MANY_INPUTS = `A measure is derived from ${FIGURE_LIMITS.measures} others at most.`;

const OPERATORS = { ratio: '/', sum: '+', difference: '-', product: '*' } as const;

/** Breaks measures down into aggregates, each of which is asked for once, and puts their values together again. */
export class Measures {
  private readonly parts: Part[] = [];
  private readonly steps: Step[] = [];
  private readonly known = new Map<string, number>();
  private readonly results: number[];
  /** Each measure that is needed, with a short name for its filter, which equal filters share. */
  private readonly needed = new Map<string, Needed>();
  private readonly filterIds = new Map<string, number>();

  constructor(
    private readonly dataset: DatasetBody,
    readonly names: readonly string[],
  ) {
    this.results = names.map((name) => this.stepOf(name, [], 0));
  }

  aggregatesOn(rows: Rows): Value[] {
    return this.parts.map(({ name, field, filters }): Value => {
      const where = filters.length > 0 ? every(...filters.map((filter) => rows.filter(filter))) : undefined;
      // An external table may have no column for its id, and every record has one.
      if (field === undefined || (field === 'id' && name === 'count'))
        return { kind: 'aggregate', name: 'count', where };
      const of = rows.valueAt(field);
      const [type, isJson] = [valueTypeOf(of), holdsJson(fieldLike(of))];
      if (
        name === 'sum'
          ? type !== 'number'
          : name !== 'count' && (isJson || (type === 'boolean' && name !== 'count_distinct'))
      )
        throw new NotQueryable(`There is no ${name} of ${quote(field)}.`);
      return name === 'count_distinct'
        ? { kind: 'aggregate', name: 'count', of, where, isDistinct: true }
        : { kind: 'aggregate', name, of, where };
    });
  }

  /** Each measure's value, from those of the aggregates. With none at all, it is that of a group with no records. */
  valuesOf(cells: readonly unknown[] = []): unknown[] {
    const values: unknown[] = [];
    for (const step of this.steps)
      values.push(
        'part' in step
          ? this.partValue(step.part, cells)
          : calculate(
              step.op,
              step.of.map((at) => values[at]),
            ),
      );
    return this.results.map((at) => values[at]);
  }

  private partValue(at: number, cells: readonly unknown[]): unknown {
    const { name } = this.parts[at] as Part;
    return cells[at] ?? (name === 'min' || name === 'max' ? null : 0);
  }

  /** A derived measure's own filter holds for all that it is derived from. */
  private stepOf(name: string, outer: readonly Needed[], depth: number): number {
    const needed = this.need(name);
    const { derived, aggregate = 'count', field } = needed.measure;
    if (depth > MOST_STEPS) throw tooMany();
    const filtering = needed.filterId === undefined ? outer : [...outer, needed];
    const [ids, filters] = [filtering.map((one) => one.filterId), filtering.map((one) => one.measure.filter)];
    const part = (one: Part['name']): number =>
      this.once([one, field, ids], () => ({ part: this.parts.push({ name: one, field, filters }) - 1 }));
    if (!derived && aggregate !== 'avg') return part(aggregate);
    return this.once([name, ids], () =>
      derived
        ? { op: derived.op, of: derived.of.map((input) => this.stepOf(input, filtering, depth + 1)) }
        : { op: 'ratio', of: [part('sum'), part('count')] },
    );
  }

  private need(name: string): Needed {
    const known = this.needed.get(name);
    if (known) return known;
    const measure = memberNamed(this.dataset, 'measure', this.dataset.measures, name);
    if ((measure.derived?.of.length ?? 0) > FIGURE_LIMITS.measures) throw new NotQueryable(TOO_MANY_INPUTS);
    const text = measure.filter && printExact(measure.filter);
    if (text && !this.filterIds.has(text)) this.filterIds.set(text, this.filterIds.size);
    const needed = { measure, filterId: text ? this.filterIds.get(text) : undefined };
    this.needed.set(name, needed);
    return needed;
  }

  private once(identity: unknown, make: () => Step): number {
    const key = JSON.stringify(identity);
    const step = this.known.has(key) ? undefined : make();
    const at = step ? this.steps.push(step) - 1 : (this.known.get(key) as number);
    if (at >= MOST_STEPS) throw tooMany();
    this.known.set(key, at);
    return at;
  }
}

const tooMany = (): NotQueryable =>
  new NotQueryable(`The measures stand on more than ${MOST_STEPS} others, or go round in a circle.`);

function calculate(op: Operator, inputs: readonly unknown[]): Numeric | null {
  if (!inputs.every(isNumber) || (op === 'ratio' && inputs.length !== 2)) return null;
  const result = inputs.reduce((left, right) => ARITHMETIC[OPERATORS[op]](left, right));
  return Number.isFinite(doubleOf(result)) ? result : null;
}
