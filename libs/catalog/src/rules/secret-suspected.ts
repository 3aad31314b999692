import type { Flaw } from '../finding';
import { dotted, type JsonObject, sha256 } from '../json/json';
import { isCredential } from '../types/datasource/credentials';

/** Most strings stand under these, which spares them the search of their key. */
const COMMON_KEYS = new Set(['type', 'name', 'label', 'description', 'value', 'field']);

const SHAPES = [
  /-----BEGIN [A-Z ]{0,30}PRIVATE KEY/,
  /:\/\/[^\s/:@?#]{0,200}:(?![{$<*])[^\s/@?#]{1,200}@/,
  /\b(?:AKIA|ASIA)[0-9A-Z]{16}\b/,
  /\bgh[pousr]_[A-Za-z0-9]{30}|\bgithub_pat_\w{30}|\bglpat-[\w-]{20}|\bnpm_[A-Za-z0-9]{30}/,
  /\bxox[abeprs]-[\w-]{10}|hooks\.slack\.com\/services\/T\w{8,12}\/B\w{8,12}\/\w{20}/,
  /\b[sr]k_(?:live|test)_[A-Za-z0-9]{16}|\bwhsec_[A-Za-z0-9]{20}|\bsk-(?:ant-|proj-)[\w-]{20}|\bsk-[A-Za-z0-9]{32}/,
  /\bAIza[\w-]{35}|\bSG\.[\w-]{22}\.[\w-]{20}|\bml_[0-9a-f]{16}_[\w-]{43}/,
  /(?<![\w-])eyJ[\w-]{8,500}\.eyJ[\w-]{8}/,
];
const ANY_SHAPE = new RegExp(SHAPES.map(({ source }) => source).join('|'));
/** Every shape has one of these. Prose seldom does, and they are far quicker to look for. */
const MARK = /[-_:]|\.\w|AKIA|ASIA|AIza/;
const SHORTEST_SHAPE = 10;

/** Warns of a string under a key such as `token`, and of any text that holds a key of a well-known form. */
export function secretSuspected(body: JsonObject): Flaw[] {
  const message = 'This looks like a secret.';
  const hint = 'Every reader is served it, and the log keeps it until an admin erases it. Keep secrets elsewhere.';
  const flaws: Flaw[] = [];
  const isSecret = (key: string, text: string): boolean =>
    (!COMMON_KEYS.has(key) && isCredential(key, '', text)) ||
    (text.length >= SHORTEST_SHAPE && MARK.test(text) && ANY_SHAPE.test(text));
  const visit = (parent: object, parentPath: string): void => {
    for (const key in parent) {
      const value = (parent as JsonObject)[key];
      if (typeof value === 'object' && value !== null) visit(value, dotted(parentPath, key));
      else if (typeof value === 'string' && isSecret(key, value)) {
        // Under a policy it refuses a draft too, which is in the log for good as well.
        const path = dotted(parentPath, key);
        flaws.push({
          rule: 'secret-suspected',
          severity: 'warning',
          path,
          target: sha256(value),
          message,
          hint,
          refusesDraft: true,
        });
      }
    }
  };
  visit(body, '');
  return flaws;
}
