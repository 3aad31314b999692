import { isObject } from '@metaledger/json';

/** A label may be a map of locales. */
export function labelOf(label: unknown): string | undefined {
  const [text] = isObject(label) ? [label.en ?? Object.values(label)[0]] : [label];
  return typeof text === 'string' ? text : undefined;
}
