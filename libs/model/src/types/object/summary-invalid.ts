import { nameAt, quote, valueAt } from '@metaledger/json';
import { fieldOf, followPath, isConcealed, relationshipOf } from '../../fields/field-paths';
import { notSummable } from '../../fields/field-types';
import type { ObjectBody } from '../../fields/object-shape';
import type { FlawDetail } from '../../findings/finding';
import { Planner } from '../../queries/planner';
import { NotQueryable, trialSetting } from '../../queries/setting';
import { filter as filterNames } from '../../references/filters';
import { refer } from '../../references/names';
import { child, keys, ofObjectAt, type Reader, readReferences } from '../../references/reader';
import { lookupsCrossed, type Resolve } from '../../references/reference';

/** Reads a field's `summaryOperations`, which must add up numbers, read no secret, and have a way back to their parent. */
export const summaryInvalid: Reader = (place) => {
  const { value, setting } = place;
  const [name, field = '', operation = ''] = ['object', 'field', 'function'].map((key) => nameAt(value, key));
  const parent = setting.object;
  if (name === undefined || parent === undefined) return;
  const about = { rule: 'summary-invalid', target: { type: 'object', name } };

  const checkField = (object: ObjectBody, resolve: Resolve): FlawDetail | undefined => {
    const names = field.split('.');
    const hop = followPath(resolve, object, names)[names.length - 1];
    if (!hop?.field || operation === 'count') return undefined;
    if (isConcealed(hop.field))
      return { message: 'A summary cannot read a password or a secret.', hint: 'Use another field.' };
    return notSummable(operation, hop, resolve);
  };
  refer(child(place, 'field', field), { ...about, check: checkField, listens: lookupsCrossed(field) });

  const filter = valueAt(value, 'filter');
  if (filter !== undefined) {
    const named = readReferences(ofObjectAt('object', keys({ filter: filterNames })), value).references;
    const check = (object: ObjectBody, resolve: Resolve): FlawDetail | undefined => filterFlaw(object, filter, resolve);
    refer(child(place, 'filter', field), { ...about, check, listens: named.flatMap(({ listens = [] }) => listens) });
  }

  // The parent is often saved before the lookup to it can be, so this only warns.
  const checkLink = (object: ObjectBody): FlawDetail | undefined => {
    const link = relationshipOf(object, parent, valueAt(value, 'relationshipField'));
    if (link !== undefined && (fieldOf(object, link)?.reference ?? parent) === parent) return undefined;
    const message = `Object ${quote(name)} has no such lookup to ${quote(parent)}, so the summary is null.`;
    return { message, hint: 'Add one, or name it in "relationshipField".' };
  };
  refer(child(place, 'object', name), { ...about, severity: 'warning', check: checkLink });
};

/** It is planned as a read would plan it. A field that is not there has a finding of its own. */
function filterFlaw(object: ObjectBody, filter: unknown, resolve: Resolve): FlawDetail | undefined {
  const planner = new Planner(trialSetting(object, resolve));
  try {
    const rows = planner.rowsOf(object, { isAsked: false, depth: 0 });
    rows.query(rows.filter(filter));
    return undefined;
  } catch (error) {
    if (!(error instanceof NotQueryable)) throw error;
    if (error.unknownField !== undefined) return undefined;
    return {
      message: `The summary's filter cannot run. ${error.message}`,
      hint: 'Write a filter that /data would take.',
    };
  }
}
