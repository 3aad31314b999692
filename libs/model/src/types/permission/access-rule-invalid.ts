import { type Range, celSource, expressionOf, parseExpression, TYPE } from '@metaledger/expressions';
import { printExact } from '@metaledger/json';
import type { ObjectBody } from '../../fields/object-shape';
import type { FlawDetail } from '../../findings/finding';
import { cel } from '../../formulas/expressions';
import { Planner } from '../../queries/planner';
import { type CurrentUser, fieldNamesOf, fieldPathsIn } from '../../queries/row-condition';
import { NotQueryable, trialSetting } from '../../queries/setting';
import { fieldWords, positionName, refer } from '../../references/names';
import { child, part, type Place, type Reader } from '../../references/reader';
import { lookupsCrossed, type Resolve } from '../../references/reference';
import { isInSql, ruleExpression, ruleQuery } from './rule-text';

export const RULE_INVALID = 'access-rule-invalid';

const userWith =
  (sample: unknown): CurrentUser =>
  (key) =>
    key === 'positions' ? ['any'] : key === 'id' || key === 'organization_id' ? 'any' : sample;

const SAMPLE_USERS = [userWith('any'), ...[1, true, '2030-01-01', ['any'], [1]].map(userWith)] as const;
const ANY_OBJECT: ObjectBody = { name: '*', fields: {} };
const IN_CEL = cel({ gives: [TYPE.bool], hasBareFields: true, hasOnlyFields: true });

/** Reads the condition of a row rule or a sharing rule, which must be able to become SQL. */
export const ruleCondition: Reader = (place) => {
  const { value, path, setting, found } = place;
  if (value === null || value === '') return;
  const isForAny = setting.object === '*';
  const fieldsAt = isForAny ? { ...place, setting: { ...setting, object: undefined } } : place;
  (isInSql(value) ? fieldWords : IN_CEL)(fieldsAt);
  positionsIn(place);
  // A fault of CEL, and a field that CEL names in vain, have findings of their own.
  if (!isInSql(value) && expressionOf(value)?.fault) return;
  const check = (object: ObjectBody, resolve: Resolve): FlawDetail | undefined => {
    try {
      ruleQuery(new Planner(trialSetting(object, resolve)), object, value, ...SAMPLE_USERS);
      return undefined;
    } catch (error) {
      if (!(error instanceof NotQueryable)) throw error;
      if (error.unknownField !== undefined && (isForAny || !isInSql(value))) return undefined;
      const reason = error.message.replace(/^./, (first) => first.toUpperCase()).replace(/\.?$/, '.');
      return {
        message: `This condition cannot become SQL, so it would match nothing. ${reason}`,
        hint: 'Compare fields with values or with keys of current_user, and join the comparisons with && and ||.',
        target: printExact(value),
        range: isInSql(value) ? rangeOfWord(value, error.unknownField) : undefined,
      };
    }
  };
  const flaw = isForAny && check(ANY_OBJECT, () => undefined);
  if (flaw) found.flaws.push({ rule: RULE_INVALID, path, severity: setting.severity, ...flaw });
  if (isForAny || setting.object === undefined) return;
  const { term } = ruleExpression(value) ?? {};
  const listens = (term ? fieldPathsIn(term) : []).flatMap((one) => lookupsCrossed(fieldNamesOf(one).join('.')));
  refer(place, { rule: RULE_INVALID, target: { type: 'object', name: setting.object }, check, listens });
};

/** The names in `'manager' in current_user.positions`, so that they follow a rename. */
function positionsIn(outer: Place): void {
  const { source, key } = celSource(outer.value) ?? {};
  if (source === undefined) return;
  const place = key ? child(outer, key, source) : outer;
  for (const { path, value, range } of parseExpression(source).comparisons)
    if (path.names.join() === 'current_user,positions' && source.slice(range.start + 1, range.end - 1) === value)
      positionName(part(place, value, range.start + 1));
}

function rangeOfWord(text: string, word: string | undefined): Range | undefined {
  const found = [...text.matchAll(/'[^']*'|\w+/g)].find(([one]) => one === word);
  return found && { start: found.index, end: found.index + found[0].length };
}
