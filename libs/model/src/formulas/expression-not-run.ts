import type { Expression, Remark } from '@metaledger/expressions';
import { nameAt, quote } from '@metaledger/json';
import type { Place } from '../references/reader';

/** Why this service cannot run an expression, which a host perhaps can. */
export function whyNotRun({ notRun, paths }: Expression, hasParent: boolean): Remark | undefined {
  const isOurs = (root = ''): boolean => root === 'record' || root === 'previous' || (root === 'parent' && hasParent);
  const { names: [name = ''] = [], ranges: [range] = [] } = paths.find(({ names }) => !isOurs(names[0])) ?? {};
  if (!range) return notRun;
  const hint =
    name === 'parent'
      ? '"parent" needs exactly one master_detail field.'
      : `Only a host that knows it can run this. For a field, write record.${name}.`;
  return { message: `There is no variable ${quote(name)} here.`, hint, range };
}

export function reportNotRun({ path, found }: Place, source: string, { message, ...remark }: Remark): void {
  const said = `${message} This service does not run it.`;
  found.flaws.push({ rule: 'expression-not-run', severity: 'warning', path, target: source, message: said, ...remark });
}

/** Warns of a formula or a rule that is kept and served, but not run here. */
export function expressionNotRun(place: Place, expression: Expression): void {
  const { variables, isExtension = false } = place.setting;
  const remark = expression.fault ? undefined : whyNotRun(expression, isExtension || variables?.parent !== undefined);
  if (remark) reportNotRun(place, expression.source, remark);
}

export function dialectNotRun(place: Place): void {
  const dialect = nameAt(place.value, 'dialect');
  if (dialect === undefined || dialect === 'cel') return;
  const message = `It is written in ${quote(dialect)}. This service does not run it.`;
  place.found.flaws.push({
    rule: 'expression-not-run',
    severity: 'warning',
    path: place.path,
    message,
    hint: 'Write it in CEL.',
  });
}
