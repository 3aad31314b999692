import type { Flaw } from '../finding';
import { dotted, type JsonObject } from '../json/json';
import { isCredential } from '../types/datasource/credentials';

/** Outside a datasource, a string under a key such as `token` is only a warning. */
export function secretSuspected(body: JsonObject): Flaw[] {
  const hint = 'The log is permanent: a secret saved here cannot be removed. Rotate it, and keep secrets elsewhere.';
  const flaws: Flaw[] = [];
  const visit = (parent: object, parentPath: string): void => {
    for (const [key, value] of Object.entries(parent) as [string, unknown][]) {
      const path = dotted(parentPath, key);
      if (typeof value === 'object' && value !== null) visit(value, path);
      else if (typeof value === 'string' && isCredential(key, '', value))
        flaws.push({ rule: 'secret-suspected', severity: 'warning', path, message: 'This looks like a secret.', hint });
    }
  };
  visit(body, '');
  return flaws;
}
