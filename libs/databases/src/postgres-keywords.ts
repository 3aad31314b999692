/** A connection's settings under libpq's names, such as `host`, `dbname` and `sslmode`. None is empty. */
export type Keywords = Partial<Record<string, string>>;

/** Its message never repeats the URL, which may hold a password. */
export class PostgresSettingsError extends Error {
  constructor(
    message: string,
    /** The parameter at fault. */
    readonly keyword?: string,
  ) {
    super(message);
  }
}

export const badKeyword = (keyword: string, complaint: string): PostgresSettingsError =>
  new PostgresSettingsError(`PostgreSQL's ${keyword} ${complaint}.`, keyword);

export const keywordsOf = (values: Record<string, string | number | null | undefined>): Keywords =>
  Object.fromEntries(Object.entries(values).flatMap(([key, value]) => (value ? [[key, String(value)]] : [])));

export function wholeOf(keywords: Keywords, key: string): number | undefined {
  const text = keywords[key];
  if (text === undefined) return undefined;
  if (/^\d{1,9}$/.test(text)) return Number(text);
  throw badKeyword(key, 'must be a whole number');
}

export function choiceOf<const Choice extends string>(
  keywords: Keywords,
  key: string,
  choices: readonly Choice[],
): Choice | undefined {
  const choice = choices.find((known) => known.toLowerCase() === keywords[key]?.toLowerCase());
  if (choice === undefined && keywords[key] !== undefined)
    throw badKeyword(key, `must be one of ${choices.join(', ')}`);
  return choice;
}
