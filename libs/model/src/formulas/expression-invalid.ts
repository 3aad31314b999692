import {
  describeTypes,
  type Expression,
  type ExpressionUse,
  type FieldPath,
  mayBe,
  type PathTerm,
  type Remark,
  TYPE,
  TypeCheck,
} from '@metaledger/expressions';
import { fieldAt, isConcealed } from '../fields/field-paths';
import { typesOfField } from '../fields/field-types';
import type { FlawDetail } from '../findings/finding';
import { refer } from '../references/names';
import type { Place } from '../references/reader';
import type { Resolve } from '../references/reference';

const RULE = 'expression-invalid';

export function reportInvalid({ path, found }: Place, source: string, remark: Remark): void {
  found.flaws.push({ rule: RULE, path, target: source, ...remark });
}

/**
 * An expression must parse, and be able to have the right type. That depends on its fields, so a change of a field's
 * type is judged too. One that this service runs cannot read a password or a secret.
 */
export function expressionInvalid(
  place: Place,
  { source, term, fault, paths }: Expression,
  { gives, isRun }: Pick<ExpressionUse, 'gives' | 'isRun'>,
  fieldOf: (path: PathTerm) => FieldPath | undefined,
): void {
  if (fault) reportInvalid(place, source, fault);
  if (fault || !term) return;

  const faultGiven = (resolve: Resolve): Remark | undefined => {
    const check: TypeCheck = new TypeCheck((path) => {
      const named = fieldOf(path);
      const field = named && !named.isGuess ? fieldAt(resolve, named.object, named.names) : undefined;
      if (isRun && field && isConcealed(field)) check.fault ??= concealed(path);
      return typesOfField(field);
    });
    const types = check.typesOf(term);
    if (check.fault || !gives || mayBe(types, gives)) return check.fault;
    const message = `The expression must give ${describeTypes(gives)}, but gives ${describeTypes(types)}.`;
    return {
      message,
      hint: gives.includes(TYPE.bool) ? 'Compare it with something.' : 'Change it, or "returnType".',
      range: term.range,
    };
  };

  const object = paths.map(fieldOf).find((path) => path && !path.isGuess)?.object;
  if (object === undefined) {
    const remark = faultGiven(() => undefined);
    if (remark) reportInvalid(place, source, remark);
    return;
  }
  const check = (_: unknown, resolve: Resolve): FlawDetail | undefined => {
    const remark = faultGiven(resolve);
    return remark && { ...remark, target: source };
  };
  refer(place, { rule: RULE, target: { type: 'object', name: object }, check });
}

const concealed = ({ range }: PathTerm): Remark => ({
  message: 'An expression cannot read a password or a secret.',
  hint: 'Use another field.',
  range,
});
