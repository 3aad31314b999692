import { type Expression, expressionOf, parseExpression } from '@metaledger/expressions';
import type { ObjectBody } from '../../fields/object-shape';
import { Planner } from '../../queries/planner';
import type { Query } from '../../queries/query';
import { type CurrentUser, RowConditionReader } from '../../queries/row-condition';
import { NotQueryable } from '../../queries/setting';

const LOOKS_LIKE_SQL = /(?<![=!<>])=(?!=)|<>|\b(AND|OR|NOT|IN|IS|LIKE)\b|\b(and|or|is null)\b/;
const TEXT = /'(?:[^']|'')*'/g;
const AS_CEL: [RegExp, string][] = [
  [/\bis\s+not\s+null\b/gi, '!= null'],
  [/\bis\s+null\b/gi, '== null'],
  [/\bin\s*\(\s*(current_user\.\w+)\s*\)/gi, 'in $1'],
  [/\bin\s*\(([^()]*)\)/gi, 'in [$1]'],
  [/(?<![=!<>])=(?!=)/g, '=='],
  [/<>/g, '!='],
  [/\band\b/gi, '&&'],
  [/\bor\b/gi, '||'],
  [/\bnot\s*\(/gi, '!('],
  [/\bTRUE\b/g, 'true'],
  [/\bFALSE\b/g, 'false'],
];

/** Older row rules are written in SQL. */
export const isInSql = (written: unknown): written is string =>
  typeof written === 'string' && parseExpression(written).fault !== undefined && LOOKS_LIKE_SQL.test(written);

/** A rule's condition as CEL. Of SQL, it takes comparisons, `IN`, `IS NULL`, `AND`, `OR` and `NOT (…)`. */
export function ruleExpression(written: unknown): Expression | undefined {
  if (typeof written === 'boolean') return parseExpression(String(written));
  if (!isInSql(written)) return expressionOf(written);
  const texts = (written.match(TEXT) ?? []).map((text) => JSON.stringify(text.slice(1, -1).replaceAll("''", "'")));
  // In SQL that is a column, and in CEL a text. Either guess could open every row.
  if (written.replace(TEXT, '').includes('"')) return undefined;
  const bare = AS_CEL.reduce((source, [from, to]) => source.replace(from, to), written.replace(TEXT, "''"));
  return parseExpression(bare.replaceAll("''", () => texts.shift() ?? ''));
}

/** The rows for which a rule's condition holds. It throws `NotQueryable` if that cannot become SQL. */
export function ruleQuery(
  planner: Planner,
  object: ObjectBody,
  written: unknown,
  ...users: [CurrentUser, ...CurrentUser[]]
): Query {
  const { term, fault } = ruleExpression(written) ?? {};
  if (!term || fault) throw new NotQueryable('It is neither CEL nor simple SQL with its texts in single quotes.');
  const rows = planner.rowsOf(object, { isAsked: false, depth: 0 });
  return rows.query(new RowConditionReader(rows, planner.setting.now, users).read(term));
}
