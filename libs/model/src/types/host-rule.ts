import { type JsonObject, quote } from '@metaledger/json';
import type { Severity } from '../findings/finding';
import type { ItemRef } from '../item-ref';
import type { BodyOf } from './bodies';

/** The catalog as a host's rule may read it: as it would be after the command, in the item's organization. */
export interface RuleCatalog {
  get<Type extends string>(type: Type, name: string): BodyOf<Type> | undefined;
  /** In alphabetical order. A rule that asks this is run again whenever any item of the type changes. */
  names(type: string): string[];
}

export interface RuleFinding {
  message: string;
  /** Where it stands in the body, dotted. */
  path?: string;
  hint?: string;
}

/** A rule that a host adds to the gate. What it finds may depend only on the item and on what it reads of the catalog. */
export interface HostRule<Body = JsonObject> {
  name: string;
  /** The type of the items that it judges. */
  type: string;
  /** An error refuses the command, and is the default. */
  severity?: Severity;
  check(item: ItemRef & { body: Body }, catalog: RuleCatalog): readonly RuleFinding[] | undefined;
}

export function checkedRules(
  rules: readonly HostRule<never>[],
  isType: (name: string) => boolean,
): readonly HostRule<never>[] {
  for (const rule of rules) {
    if (!/^[\w.-]{1,128}$/.test(rule.name)) throw new Error(`The rule name ${quote(rule.name)} is not valid.`);
    if (!isType(rule.type))
      throw new Error(`The rule ${quote(rule.name)} is for ${quote(rule.type)}, which is not the name of a type.`);
  }
  return rules;
}
