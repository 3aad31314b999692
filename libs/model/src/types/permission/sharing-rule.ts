import { type JsonObject, nameAt, valueAt } from '@metaledger/json';
import type { Flaw } from '../../findings/finding';
import { filter } from '../../references/filters';
import { objectName, positionName } from '../../references/names';
import { all, choose, keys, ofObjectAt, warning } from '../../references/reader';
import { RULE_INVALID, ruleCondition } from './access-rule-invalid';
import { needsHierarchy } from './needs-hierarchy';
import { ruleExpression } from './rule-text';

/** A sharing rule that grants something here. */
export interface SharingRule {
  name: string;
  object: string;
  condition: unknown;
  mayEdit: boolean;
  audience: { type: 'user' | 'position'; value: string };
}

const IN_HIERARCHY = ['team', 'business_unit', 'unit_and_subordinates'];

/** The rule, or why it grants nothing. */
function read(body: JsonObject): SharingRule | Flaw {
  const { condition, accessLevel = 'read', type: kind = 'criteria' } = body;
  const [name = '', object, type = '', value] = ['name', 'object', 'sharedWith.type', 'sharedWith.value'].map((path) =>
    nameAt(body, path),
  );
  const lacks = (path: string, what: string): Flaw => ({
    rule: RULE_INVALID,
    severity: 'warning',
    path,
    message: `This sharing rule grants nothing: it needs ${what}.`,
    hint: 'Give it "object", "condition", "sharedWith" and "accessLevel".',
  });
  if (IN_HIERARCHY.includes(type))
    return needsHierarchy('sharedWith.type', `Sharing with a "${type}"`, 'Share with a position or a user.');
  if (object === undefined) return lacks('object', 'an object');
  if (kind !== 'criteria') return lacks('type', 'the type "criteria"');
  if (!ruleExpression(condition)) return lacks('condition', 'a condition in CEL');
  if (accessLevel !== 'read' && accessLevel !== 'edit') return lacks('accessLevel', 'the level "read" or "edit"');
  if ((type !== 'user' && type !== 'position') || !value) return lacks('sharedWith', 'a user or a position');
  return { name, object, condition, mayEdit: accessLevel === 'edit', audience: { type, value } };
}

const isActive = (body: unknown): boolean => (valueAt(body, 'active') ?? true) === true;

export function sharingRuleOf(body: JsonObject): SharingRule | undefined {
  const rule = isActive(body) ? read(body) : undefined;
  return rule && 'audience' in rule ? rule : undefined;
}

export function sharingRuleIdle(body: unknown): Flaw[] {
  const flaw = isActive(body) ? read(body as JsonObject) : undefined;
  return flaw && 'rule' in flaw ? [flaw] : [];
}

export const sharingRuleReferences = ofObjectAt(
  'object',
  all(
    choose((rule) => keys({ condition: isActive(rule) ? ruleCondition : warning(ruleCondition) })),
    keys({
      object: objectName,
      criteria: warning(filter),
      sharedWith: choose((value) => nameAt(value, 'type') === 'position' && keys({ value: positionName })),
    }),
  ),
);
