import { dotted, nameAt, words } from '@metaledger/json';
import type { Definition } from '@metaledger/model';

const KEYS = words('source script code sql query handler');
const HAS_KEY = new RegExp(`"(${KEYS.join('|')})":"`);

/** The words of each text in a body that is source in another language than CEL, by its path. */
export function scriptsIn(definition: Definition): Map<string, string[]> {
  const scripts = new Map<string, string[]>();
  const visit = (value: unknown, path: string): void => {
    if (typeof value !== 'object' || value === null || nameAt(value, 'dialect') === 'cel') return;
    for (const [key, child] of Object.entries(value)) {
      // One word is an id, such as the `source` of a flow's edge.
      if (typeof child === 'string' && KEYS.includes(key) && /\W/.test(child))
        scripts.set(dotted(path, key), child.split(/\W+/));
      else visit(child, dotted(path, key));
    }
  };
  if (HAS_KEY.test(definition.text)) visit(definition.body, '');
  return scripts;
}
