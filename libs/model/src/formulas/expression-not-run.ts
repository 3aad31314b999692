import { type Expression, type HostFunctions, NO_FUNCTIONS, type Remark } from '@metaledger/expressions';
import { nameAt, quote } from '@metaledger/json';
import type { Flaw } from '../findings/finding';
import type { Place } from '../references/reader';

export const NOT_RUN = 'expression-not-run';

/** Why this service cannot run an expression, with the functions that its host has given it. */
export function whyNotRun(
  { notRun, hostCalls, paths }: Expression,
  hasParent: boolean,
  functions: HostFunctions,
): Remark | undefined {
  const isOurs = (root = ''): boolean => root === 'record' || root === 'previous' || (root === 'parent' && hasParent);
  const { names: [name = ''] = [], ranges: [range] = [] } = paths.find(({ names }) => !isOurs(names[0])) ?? {};
  if (range) {
    const hint =
      name === 'parent' ? '"parent" needs exactly one master_detail field.' : `For a field, write record.${name}.`;
    return { message: `There is no variable ${quote(name)} here.`, hint, range };
  }
  const call = hostCalls?.find((one) => !Object.hasOwn(functions, one.name));
  if (!call) return notRun;
  const hint = 'Use another function, or have the host add this one to its "functions".';
  return { message: `There is no function ${quote(call.name)} here.`, hint, range: call.range };
}

/** A formula that is not run is only empty. A rule that is not run would let pass what it should refuse. */
export function reportNotRun(
  { path, found, setting: { recordRule, severity } }: Place,
  source: string,
  { message, ...remark }: Pick<Flaw, 'message' | 'hint' | 'range'>,
): void {
  const about =
    recordRule === undefined || severity === 'warning'
      ? ({ severity: 'warning', target: source, message: `${message} This service does not run it.` } as const)
      : { target: `${recordRule} ${source}`, message: `${message} So this rule cannot be run.` };
  found.flaws.push({ rule: NOT_RUN, path, ...remark, ...about });
}

export function expressionNotRun(place: Place, expression: Expression): void {
  const { variables, isExtension = false, functions = NO_FUNCTIONS } = place.setting;
  const hasParent = isExtension || variables?.parent !== undefined;
  const remark = expression.fault ? undefined : whyNotRun(expression, hasParent, functions);
  if (remark) reportNotRun(place, expression.source, remark);
}

export function dialectNotRun(place: Place): void {
  const dialect = nameAt(place.value, 'dialect');
  if (dialect === undefined || dialect === 'cel') return;
  const remark = { message: `It is written in ${quote(dialect)}.`, hint: 'Write it in CEL.' };
  reportNotRun(place, nameAt(place.value, 'source') ?? dialect, remark);
}
