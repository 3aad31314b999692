import {
  celSource,
  type ExpressionUse,
  type FieldPath,
  parseExpression,
  type PathTerm,
  type Range,
  TYPE,
} from '@metaledger/expressions';
import { own } from '@metaledger/json';
import { MASTER } from '../fields/field-paths';
import { refer } from '../references/names';
import { child, type Place, type Reader, type Setting } from '../references/reader';
import { lookupsCrossed } from '../references/reference';
import { expressionInvalid } from './expression-invalid';
import { dialectNotRun, expressionNotRun } from './expression-not-run';

/** Reads a CEL expression: its own faults, and each field that it names. */
export const cel =
  (use: ExpressionUse = {}): Reader =>
  (outer) => {
    const { source, key } = celSource(outer.value) ?? {};
    if (use.isRun) dialectNotRun(outer);
    if (source === undefined) return;
    const place = key ? child(outer, key, source) : outer;
    const expression = parseExpression(source);
    const fieldOf = (path: PathTerm): FieldPath | undefined => fieldPathOf(path, place.setting, use);
    for (const path of expression.paths) referToPath(place, fieldOf(path));
    for (const { path, value, range } of expression.comparisons) referToOption(place, fieldOf(path), value, range);
    expressionInvalid(place, expression, use, fieldOf);
    if (use.isRun) expressionNotRun(place, expression);
  };

export const condition = cel({ gives: [TYPE.bool] });

function fieldPathOf({ names, ranges }: PathTerm, setting: Setting, use: ExpressionUse): FieldPath | undefined {
  const [root = '', ...fields] = names;
  if (root === 'parent' && setting.isExtension && setting.object !== undefined)
    return { object: setting.object, names: [MASTER, ...fields], ranges };
  const isRecord = root === 'record' || root === 'previous';
  const object = isRecord ? setting.object : own(setting.variables, root);
  // A flow's variable may be given something else on the way.
  const isGuess = !isRecord && root !== 'parent';
  if (object !== undefined)
    return fields.length > 0 ? { object, names: fields, ranges: ranges.slice(1), isGuess } : undefined;
  const isBare = use.hasBareFields && !isRecord && root !== 'current_user' && setting.object !== undefined;
  return isBare ? { object: setting.object ?? '', names, ranges, isGuess: !use.hasOnlyFields } : undefined;
}

function referToPath(place: Place, path: FieldPath | undefined): void {
  if (!path) return;
  const [name, target] = [path.names.join('.'), { type: 'object', name: path.object }];
  const reference = { rule: 'expression-field-unknown', target, ranges: path.ranges, listens: lookupsCrossed(name) };
  refer(place, {
    ...reference,
    need: { kind: 'value', name },
    ...(path.isGuess && { isGuess: true, severity: 'warning' }),
  });
}

function referToOption(place: Place, path: FieldPath | undefined, value: string, range: Range): void {
  if (!path) return;
  const [name, target] = [path.names.join('.'), { type: 'object', name: path.object }];
  const need = { kind: 'option', name, value } as const;
  refer(place, { rule: 'option-unknown', target, need, ranges: [range], severity: 'warning', isGuess: true });
}
