import { dotted, type JsonObject, sha256 } from '@metaledger/json';
import type { Flaw } from '../findings/finding';
import { isCredential } from './credentials';

const SHAPES = [
  /-----BEGIN [A-Z ]{0,30}PRIVATE KEY/,
  // People paste passwords unescaped. A port is none, and neither is a placeholder such as `{password}` or `$PASSWORD`.
  /:\/\/[^\s/:?#[]{0,200}:(?!\d{1,5}[/?#"',;)]|[{<*]|\$[{(]|\$[A-Z_]+@)[^\s@]{1,200}@/,
  /:\/\/\S{0,500}?[?&;](?:[Pp]assword|PASSWORD|[Pp]wd|PWD)=(?![{<*]|\$[{(A-Z])[^\s&;]/,
  /\b(?:AKIA|ASIA)[0-9A-Z]{16}\b/,
  /\bgh[pousr]_[A-Za-z0-9]{30}|\bgithub_pat_\w{30}|\bglpat-[\w-]{20}|\bnpm_[A-Za-z0-9]{30}/,
  /\bxox[abeprs]-[\w-]{10}|hooks\.slack\.com\/services\/T\w{8,12}\/B\w{8,12}\/\w{20}/,
  /\b[sr]k_(?:live|test)_[A-Za-z0-9]{16}|\bwhsec_[A-Za-z0-9]{20}|\bsk-(?:ant-|proj-)[\w-]{20}|\bsk-[A-Za-z0-9]{32}/,
  /\bAIza[\w-]{35}|\bSG\.[\w-]{22}\.[\w-]{20}|\bml_[0-9a-f]{16}_[\w-]{43}/,
  /(?<![\w-])eyJ[\w-]{8,500}\.eyJ[\w-]{8}/,
];
const ANY_SHAPE = new RegExp(SHAPES.map(({ source }) => source).join('|'));

const RULE = 'secret-suspected';

/** A body lists here the paths of its texts that only look like credentials. */
const NO_SECRET = 'x-no-secret';

export const looksLikeCredential = (text: string): boolean => ANY_SHAPE.test(text);

/** Whether a flaw is a text in the well-known form of a credential, and not only a suspicious key. */
export const isUnmistakable = ({ rule, code }: Flaw): boolean => rule === RULE && code === 'credential';

/** Warns of a string under a key such as `token`, and of any text that holds a key of a well-known form. */
export function secretSuspected(body: JsonObject): Flaw[] {
  const flaws: Flaw[] = [];
  const report = (path: string, text: string, isCertain: boolean): void => {
    const marked = body[NO_SECRET];
    const isExample = Array.isArray(marked) && marked.includes(path);
    // Under a policy it refuses a draft too, which is in the log for good as well.
    const about = { rule: RULE, severity: 'warning', path, target: sha256(text), refusesDraft: true } as const;
    flaws.push({ ...about, ...(isCertain && !isExample ? certain(path) : SUSPECTED) });
  };
  const visit = (parent: object, parentPath: string): void => {
    for (const key in parent) {
      const value = (parent as JsonObject)[key];
      // A finding repeats its path, so that must end before such a key.
      if (looksLikeCredential(key)) report(parentPath, key, true);
      else if (typeof value === 'object' && value !== null) visit(value, dotted(parentPath, key));
      else if (typeof value !== 'string') continue;
      else if (looksLikeCredential(value)) report(dotted(parentPath, key), value, true);
      else if (isCredential(key, '', value)) report(dotted(parentPath, key), value, false);
    }
  };
  visit(body, '');
  return flaws;
}

const SUSPECTED = {
  message: 'This looks like a secret.',
  hint: 'Every reader is served it, and the log keeps it until an admin erases it. Keep secrets elsewhere.',
};

const certain = (path: string): Pick<Flaw, 'code' | 'message' | 'hint' | 'stopsDeployment'> => ({
  code: 'credential',
  message: 'This holds a private key, a token or a URL with a password.',
  hint: `Keep it elsewhere. If it is only an example, add "${NO_SECRET}": ${JSON.stringify([path])} at the top of the definition.`,
  stopsDeployment: true,
});
