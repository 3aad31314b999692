import { own, quote } from '@metaledger/json';
import { isComputed } from '../fields/computed-fields';
import type { Field } from '../fields/field';
import { fieldOf, isConcealed, relationshipOf } from '../fields/field-paths';
import type { ObjectBody } from '../fields/object-shape';
import type { Filtered } from './filter';
import { roundedTo } from './formula';
import { holdsJson } from './operands';
import { fieldLike, numberConstant, operation, type Value, valueTypeOf } from './query';
import { NotQueryable, type QuerySetting } from './setting';

export type Summary = NonNullable<Field['summaryOperations']>;

/** The object whose records a summary adds up, and the lookup by which they name their parent. */
export function summarisedBy(
  parent: ObjectBody,
  name: string,
  setting: Pick<QuerySetting, 'objectNamed'>,
): { summary: Summary; child: ObjectBody; link: string } {
  const summary = own(parent.fields, name)?.summaryOperations;
  const child = summary && setting.objectNamed(summary.object, false);
  const link = child && relationshipOf(child, parent.name, summary.relationshipField);
  const field = child && link !== undefined ? fieldOf(child, link) : undefined;
  if (
    !child ||
    link === undefined ||
    !field ||
    isConcealed(field) ||
    isComputed(field) ||
    (field.reference ?? parent.name) !== parent.name
  )
    throw new NotQueryable(`The summary ${quote(name)} has no lookup to follow.`);
  return { summary, child, link };
}

/** A summary's value, for the rows that it adds up. */
export function totalOf(rows: Filtered, { function: name, field: path }: Summary, scale: number | undefined): Value {
  if (name === 'count') return { kind: 'aggregate', name };
  const of = rows.valueAt(path);
  const type = valueTypeOf(of);
  const isExtreme = name === 'min' || name === 'max';
  if (isExtreme ? type === 'boolean' || holdsJson(fieldLike(of)) : type !== 'number')
    throw new NotQueryable(`There is no ${name} of ${quote(path)}.`);
  const sum: Value = { kind: 'aggregate', name: isExtreme ? name : 'sum', of };
  const total = isExtreme
    ? sum
    : name === 'sum'
      ? operation('coalesce', 'number', sum, numberConstant(0))
      : operation('/', 'number', sum, { kind: 'aggregate', name: 'count', of });
  return type === 'number' && scale !== undefined ? roundedTo(total, scale) : total;
}
