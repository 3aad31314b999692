import { expressionOf } from '@metaledger/expressions';
import { numberPartsOf } from '../fields/autonumber';
import { isComputed, ownPath } from '../fields/computed-fields';
import { fieldOf, followPath, type Hop, objectNamed, relationshipOf, SYSTEM_FIELDS } from '../fields/field-paths';
import type { ObjectBody } from '../fields/object-shape';
import { FilterReader } from '../queries/filter';
import { Planner } from '../queries/planner';
import type { Value } from '../queries/query';
import { NotQueryable, trialSetting } from '../queries/setting';
import type { Resolve } from '../references/reference';

/** The fields whose values a formula, a summary or an autonumber shows something of, with the lookups on the way. */
export function inputsOf({ object, field }: Hop, resolve: Resolve): Hop[] {
  const along = (start: ObjectBody, names: readonly string[]): Hop[] =>
    names.length > 0 ? followPath(resolve, start, names) : storedFieldsOf(start);
  switch (field?.type) {
    case 'formula':
      return (expressionOf(field.expression)?.paths ?? []).flatMap((path) => {
        const names = ownPath(object, path);
        return names ? along(object, names) : [];
      });
    case 'autonumber':
      return numberPartsOf(field).flatMap((part) => (part.kind === 'field' ? along(object, [part.name]) : []));
    case 'summary': {
      const summary = field.summaryOperations;
      const child = objectNamed(resolve, summary?.object);
      if (!summary || !child) return [];
      const link = relationshipOf(child, object.name, summary.relationshipField) ?? [];
      const paths = [
        link,
        summary.function === 'count' ? [] : summary.field,
        pathsOfFilter(child, summary.filter, resolve),
      ];
      return paths.flat().flatMap((path) => along(child, path.split('.')));
    }
    default:
      return [];
  }
}

/** A field, and all that it stands on through any number of others. */
export function withInputs(start: readonly Hop[], resolve: Resolve): Hop[] {
  const keyOf = ({ object, name }: Hop): string => `${object.name}.${name}`;
  const found = new Map(start.map((hop) => [keyOf(hop), hop]));
  for (const hop of found.values())
    for (const input of inputsOf(hop, resolve)) if (!found.has(keyOf(input))) found.set(keyOf(input), input);
  return [...found.values()];
}

/** An expression may read the record as a whole. */
const storedFieldsOf = (object: ObjectBody): Hop[] =>
  [...SYSTEM_FIELDS, ...Object.keys(object.fields)]
    .map((name) => ({ object, name, field: fieldOf(object, name) }))
    .filter(({ field }) => !isComputed(field));

/** A filter that cannot run gives no value, so what it names beyond its fault does not matter. */
function pathsOfFilter(object: ObjectBody, filter: unknown, resolve: Resolve): string[] {
  if (filter === undefined) return [];
  const planner = new Planner(trialSetting(object, resolve));
  const [rows, paths] = [planner.rowsOf(object, { isAsked: false, depth: 0 }), [] as string[]];
  const valueAt = (path: string): Value => {
    paths.push(path);
    return rows.valueAt(path);
  };
  try {
    new FilterReader({ object, valueAt }, planner.operators).read(filter);
  } catch (error) {
    if (!(error instanceof NotQueryable)) throw error;
  }
  return paths;
}
