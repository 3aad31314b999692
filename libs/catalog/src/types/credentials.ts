import type { Flaw } from '../finding';
import { dotted, isObject, type JsonObject } from '../json/json';

const CREDENTIAL_KEY =
  /(password|passwd|passphrase|secret|token|(api|access|secret|private)[-_ .]?key)$|^(pwd|pass|credentials?|authorization)$|[-_.](pwd|pass)$/i;
const URL_PASSWORD = /(\/\/[^\s/:?#]*):(?!\d+(?:[/?#]|$))\S+@/;
const PARAMETER_PASSWORD =
  /(^|[?&;\s])[\w.-]{0,40}(?:password|passwd|pwd|secret|token|api[-_]?key)\s*=\s*(?:'[^']*'|"[^"]*"|\{[^}]*\}|[^&;\s]+)/gi;
/** Prose may speak of `token=…`. Only a URL with a password is a credential there. */
const PROSE_KEYS = new Set(['label', 'description']);

function isCredential(key: string, parentKey: string, value: unknown): boolean {
  if (value === null || value === '' || typeof value === 'boolean') return false;
  return CREDENTIAL_KEY.test(key) || (/^(ssl|tls)$/i.test(parentKey) && /^(key|pfx)$/i.test(key));
}

/** A URL or connection string, less its password. */
export const withoutPassword = (text: string): string =>
  text.replace(URL_PASSWORD, '$1@').replace(PARAMETER_PASSWORD, '$1');

/** A datasource body with every credential dropped, and the paths at which they stood. */
export function dropCredentials(body: JsonObject): { body: JsonObject; paths: string[] } {
  const paths: string[] = [];
  const clean = (value: unknown, path: string, key: string): unknown => {
    if (typeof value === 'string') {
      const cleaned = PROSE_KEYS.has(path) ? value.replace(URL_PASSWORD, '$1@') : withoutPassword(value);
      if (cleaned !== value) paths.push(path);
      return cleaned;
    }
    if (Array.isArray(value)) return value.map((item, at) => clean(item, dotted(path, at), key));
    if (!isObject(value)) return value;
    const kept: [string, unknown][] = [];
    for (const [childKey, child] of Object.entries(value)) {
      if (isCredential(childKey, key, child)) paths.push(dotted(path, childKey));
      else kept.push([childKey, clean(child, dotted(path, childKey), childKey)]);
    }
    return Object.fromEntries(kept);
  };
  return { body: clean(body, '', '') as JsonObject, paths };
}

/** A cheap look at the text, which spares nearly every body the walk. */
const MAY_HOLD_CREDENTIAL = /(?:word|wd|pass|phrase|secret|token|key|credentials?|authorization)":"/i;

export function suspectedSecrets(body: JsonObject, text: string): Flaw[] {
  if (!MAY_HOLD_CREDENTIAL.test(text)) return [];
  const visit = (value: unknown, path: string, key: string): Flaw[] => {
    if (typeof value === 'object' && value !== null) {
      return Object.entries(value).flatMap(([childKey, child]) => visit(child, dotted(path, childKey), childKey));
    }
    if (typeof value !== 'string' || !isCredential(key, '', value)) return [];
    const hint = 'The log is permanent: a secret saved here cannot be removed. Rotate it, and keep secrets elsewhere.';
    return [{ rule: 'secret-suspected', severity: 'warning', path, message: 'This looks like a secret.', hint }];
  };
  return visit(body, '', '');
}
