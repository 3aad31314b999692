import { expressionOf, type Term } from '@metaledger/expressions';
import { quote } from '@metaledger/json';
import { isComputed, ownPath } from '../fields/computed-fields';
import type { Field } from '../fields/field';
import { isConcealed, isLookup, lookupTarget } from '../fields/field-paths';
import { valueKindOf } from '../fields/field-values';
import { datasourceOf, type ObjectBody } from '../fields/object-shape';
import { LIMITS } from '../limits';
import { type Calculation, ifPresent } from './calculation';
import { fieldNamed } from './field-named';
import { type Filtered, FilterReader } from './filter';
import { calculationOf, roundedTo } from './formula';
import { Operators } from './operators';
import {
  type Condition,
  every,
  type FieldValue,
  type Join,
  operation,
  type Query,
  ROOT_ALIAS,
  type Source,
  type Value,
  valueTypeOf,
} from './query';
import { fieldForbidden, NotQueryable, type QuerySetting } from './setting';
import { assertQueryFits, assertValueFits } from './size';
import { summarisedBy, totalOf } from './summary';

const MOST_SOURCES = 40;

/** SQLite refuses an expression that is 1,000 levels deep. */
const MOST_DEPTH = 8;

/** Who names a path: the request itself, or a formula or a summary that stands in `depth` others. */
interface Origin {
  isAsked: boolean;
  depth: number;
}

class NotExact extends NotQueryable {}

/** What all the parts of one query share. */
export class Planner {
  /** Every object that the query reads. */
  readonly sources: Source[] = [];
  readonly operators: Operators;

  /** `alias` is that of the first source. A query that stands inside another needs its own. */
  constructor(
    readonly setting: QuerySetting,
    private readonly alias = ROOT_ALIAS,
  ) {
    this.operators = new Operators(setting);
  }

  rowsOf(object: ObjectBody, origin: Origin): Rows {
    return new Rows(this, this.newSource(object), origin);
  }

  newSource(object: ObjectBody): Source {
    const { length } = this.sources;
    if (length >= MOST_SOURCES)
      throw new NotQueryable(`A query follows ${MOST_SOURCES} lookups and summaries at most.`);
    const source = { alias: length === 0 ? this.alias : `${this.alias}${length}`, object };
    this.sources.push(source);
    return source;
  }

  fieldNamed(object: ObjectBody, name: string): Field {
    if (this.setting.isHidden?.(object, name)) throw fieldForbidden(object.name, name, 'read');
    return this.setting.fieldHeld?.(object, name) ?? fieldNamed(object, name);
  }
}

/** The records of one object, and the lookups that have been followed from them. */
export class Rows implements Filtered {
  private readonly joins = new Map<string, Join>();
  private readonly computed = new Map<string, Calculation>();

  constructor(
    private readonly planner: Planner,
    readonly source: Source,
    private readonly origin: Origin,
  ) {}

  get object(): ObjectBody {
    return this.source.object;
  }

  /** Call it last, once every path has been named. */
  query(where: Condition, more: Omit<Query, 'from' | 'joins' | 'where'> = {}): Query {
    const query = { from: this.source, joins: [...this.joins.values()], where, ...more };
    assertQueryFits(query);
    return query;
  }

  /** `pathOf` says which field a name of the filter stands for. */
  filter(filter: unknown, pathOf = (name: string): string => name): Condition {
    const named = { object: this.object, valueAt: (name: string) => this.valueAt(pathOf(name)) };
    return new FilterReader(named, this.planner.operators).read(filter);
  }

  valueAt(path: string): Value {
    const names = path.split('.', LIMITS.pathSegments + 1);
    if (names.length > LIMITS.pathSegments) throw new NotQueryable(`A path has ${LIMITS.pathSegments} fields at most.`);
    return this.follow(this.source, names, this.origin, true).value;
  }

  /** One of the object's own fields that holds a value. */
  stored(name: string): FieldValue {
    return { kind: 'field', source: this.source, name, field: this.planner.fieldNamed(this.object, name) };
  }

  /** What an expression over `record` gives. */
  calculate(term: Term, source = this.source, origin = this.origin): Calculation {
    return calculationOf(term, this.planner.setting.now, (path) => {
      const names = path.names[0] === 'previous' ? undefined : ownPath(source.object, path);
      const read = names?.length ? this.follow(source, names, origin, false) : undefined;
      if (!read || !valueTypeOf(read.value)) throw new NotQueryable(`it reads ${path.names.join('.')}`);
      return read;
    });
  }

  private follow(
    source: Source,
    [name = '', ...rest]: readonly string[],
    origin: Origin,
    isShown: boolean,
  ): Calculation {
    const field = this.planner.fieldNamed(source.object, name);
    if (isConcealed(field)) throw new NotQueryable(`The field ${quote(name)} is concealed, and no query can read it.`);
    const value: FieldValue = { kind: 'field', source, name, field };
    if (rest.length > 0) return this.follow(this.join(value, origin.isAsked), rest, origin, isShown);
    if (!isComputed(field)) return { value };
    const key = `${source.alias}.${name}`;
    const calculation = this.computed.get(key) ?? this.compute(value, { isAsked: false, depth: origin.depth + 1 });
    this.computed.set(key, calculation);
    const isDay = isShown && field.returnType === 'date' && valueTypeOf(calculation.value) === 'time';
    return isDay ? { value: operation('day', 'day', calculation.value) } : calculation;
  }

  private join(lookup: FieldValue, isAsked: boolean): Source {
    const { source, name, field } = lookup;
    const cannot = (why: string): NotQueryable => new NotQueryable(`A path cannot go through ${quote(name)}: ${why}.`);
    if (lookupTarget(field) === undefined) throw cannot('it is not a lookup');
    if (valueKindOf(field) === 'texts') throw cannot('it names several records');
    const object = isLookup(field) ? this.planner.setting.objectNamed(field.reference, isAsked) : undefined;
    if (!object) throw cannot('its records belong to the host platform');
    if (datasourceOf(object) !== datasourceOf(source.object))
      throw Object.assign(cannot('its records are in another datasource'), { crossesDatasources: isAsked });
    const key = `${source.alias}.${name}`;
    const join = this.joins.get(key) ?? { lookup, target: this.planner.newSource(object) };
    this.joins.set(key, join);
    return join.target;
  }

  private compute(computed: FieldValue, origin: Origin): Calculation {
    const { source, name, field } = computed;
    try {
      if (origin.depth > MOST_DEPTH) throw new NotQueryable(`it stands on more than ${MOST_DEPTH} others`);
      const found =
        field.type === 'summary' ? { value: this.summary(computed, origin) } : this.formula(computed, origin);
      assertValueFits(found.value);
      const id: Value = { kind: 'field', source, name: 'id', field: { type: 'text' } };
      return source === this.source ? found : ifPresent(id, found);
    } catch (error) {
      if (!(error instanceof NotQueryable) || error instanceof NotExact) throw error;
      const reason = error.message.replace(/^./, (first) => first.toLowerCase()).replace(/\.$/, '');
      throw new NotExact(`The database cannot work out the ${field.type} ${quote(name)} exactly: ${reason}.`);
    }
  }

  private formula({ source, field }: FieldValue, origin: Origin): Calculation {
    const { term, fault } = expressionOf(field.expression) ?? {};
    if (!term || fault) throw new NotQueryable('this service does not run it');
    const { value, fails } = this.calculate(term, source, origin);
    const isRounded = field.scale !== undefined && valueTypeOf(value) === 'number';
    return { value: isRounded ? roundedTo(value, field.scale ?? 0) : value, fails };
  }

  private summary({ source, name, field }: FieldValue, origin: Origin): Value {
    const { summary, child, link } = summarisedBy(source.object, name, this.planner.setting);
    if (datasourceOf(child) !== datasourceOf(source.object))
      throw new NotQueryable('its records are in another datasource');
    const rows = this.planner.rowsOf(child, origin);
    const where = every({ kind: 'link', lookup: rows.stored(link), target: source }, rows.filter(summary.filter ?? {}));
    const value = totalOf(rows, summary, field.scale);
    return { kind: 'subquery', rows: rows.query(where), value };
  }
}
