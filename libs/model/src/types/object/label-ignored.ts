import type { JsonObject } from '@metaledger/json';
import type { Flaw } from '../../findings/finding';

/** A stored extension only adds. One from a compiled app often has a label all the same, so that only warns. */
export const labelIgnored = (extension: JsonObject): Flaw[] =>
  ['label', 'pluralLabel']
    .filter((key) => extension[key] !== undefined)
    .map((path) => ({
      rule: 'label-ignored',
      severity: 'warning',
      path,
      message: `A stored extension replaces nothing, so the object keeps its own "${path}".`,
      hint: 'To show another text, save a translation.',
    }));
