import type { Flaw } from '../finding';
import { dotted, type JsonObject } from '../json/json';
import { isCredential } from '../types/datasource/credentials';

/** Most strings stand under these, which spares them the search. */
const COMMON_KEYS = new Set(['type', 'name', 'label', 'description', 'value', 'field']);

/** Outside a datasource, a string under a key such as `token` is only a warning. */
export function secretSuspected(body: JsonObject): Flaw[] {
  const message = 'This looks like a secret.';
  const hint = 'The log is permanent: a secret saved here cannot be removed. Rotate it, and keep secrets elsewhere.';
  const flaws: Flaw[] = [];
  const visit = (parent: object, parentPath: string): void => {
    for (const key in parent) {
      const value = (parent as JsonObject)[key];
      if (typeof value === 'object' && value !== null) visit(value, dotted(parentPath, key));
      else if (typeof value === 'string' && !COMMON_KEYS.has(key) && isCredential(key, '', value))
        flaws.push({ rule: 'secret-suspected', severity: 'warning', path: dotted(parentPath, key), message, hint });
    }
  };
  visit(body, '');
  return flaws;
}
