import { didYouMean, isObject, words } from '@metaledger/json';

const PLACEHOLDER = /^\$?\{([\w.]+)\}$/;
export const PERIOD = /^(?:(current|last|next)_)?(week|month|quarter|year)_(start|end)$/;
export const DISTANCE = /^(\d{1,6})_(minute|hour|day|week|month|year)s?_(ago|from_now)$/;
export const DAYS_FROM_TODAY: Record<string, number> = { yesterday: -1, today: 0, tomorrow: 1 };
export const PERIODS_FROM_NOW: Record<string, number> = { last: -1, current: 0, next: 1 };

/** The name in a value that is exactly `{name}` or `${name}`. */
export const placeholderIn = (value: unknown): string | undefined =>
  typeof value === 'string' && value.length < 100 ? PLACEHOLDER.exec(value)?.[1] : undefined;

export const OF_CALLER: Record<string, 'userId' | 'organizationId'> = {
  current_user_id: 'userId',
  current_org_id: 'organizationId',
};

export const isKnownPlaceholder = (name: string): boolean =>
  name === 'now' ||
  [OF_CALLER, DAYS_FROM_TODAY].some((known) => Object.hasOwn(known, name)) ||
  PERIOD.test(name) ||
  DISTANCE.test(name);

export function unknownPlaceholder(name: string): { message: string; hint: string } {
  const periods = Object.keys(PERIODS_FROM_NOW).flatMap((which) =>
    words('week month quarter year').flatMap((period) => [`${which}_${period}_start`, `${which}_${period}_end`]),
  );
  const known = ['now', ...Object.keys(DAYS_FROM_TODAY), ...Object.keys(OF_CALLER), ...periods];
  return {
    message: `There is no placeholder {${name}}.${didYouMean(name, known)}`,
    hint: `To match that text, write {"$literal": "{${name}}"}.`,
  };
}

export const isLiteral = (value: unknown): value is { $literal: unknown } =>
  isObject(value) && Object.keys(value).length === 1 && Object.hasOwn(value, '$literal');
