import { quote } from '@metaledger/json';
import { fieldOf, type Hop, mastersOf, SYSTEM_FIELDS } from '../fields/field-paths';
import type { ObjectBody } from '../fields/object-shape';
import { owningFieldOf } from '../fields/record-owner';
import type { Resolve } from '../references/reference';
import type { PermissionBody } from '../types/permission/permission-shape';
import { type RowRule, rowRulesOf, type RuleOperation } from '../types/permission/row-rules';
import type { SharingRule } from '../types/permission/sharing-rule';
import { type FieldLimits, fieldLimits } from './field-grant';
import { withInputs } from './field-inputs';
import { type Action, ObjectGrant } from './object-grant';
import { NO_ROWS, type Reach, reachesNone, type Way } from './reach';

/** What decides on one object, in one organization or in the environment. */
export interface Governed {
  object: ObjectBody;
  sets: readonly PermissionBody[];
  sharingRules: readonly SharingRule[];
}

/** Whom the rules that name positions or users are asked about. With no `name`, every sharing rule counts. */
export interface Holder {
  name?: string;
  positions: readonly string[];
  /** Those that it is taken to have from other sets. */
  systemPermissions?: readonly string[];
}

/** The same holder's access to the other objects. */
interface Others {
  holder: Holder;
  resolve: Resolve;
  to(object: string): ObjectAccess | undefined;
}

/** The rows that an action reaches, and those that a write may leave behind. `moved` is for a record that gets another master. */
export type RowTest = 'read' | 'edit' | 'delete' | 'created' | 'edited' | 'moved';

/** How many masters one record's access may hang on, through all generations. */
const MOST_MASTERS = 12;

/** What a holder may do with one object's records, rows and fields. */
export class ObjectAccess {
  readonly object: ObjectBody;
  readonly grant: ObjectGrant;
  private readonly rules: RowRule[];
  private settled?: { limits: Map<string, FieldLimits>; reaches: Record<RowTest, Reach> };

  constructor(
    private readonly access: Others,
    private readonly governed: Governed,
  ) {
    const { object, sets } = governed;
    this.object = object;
    this.grant = new ObjectGrant(sets, object, access.holder.systemPermissions);
    const { positions } = access.holder;
    this.rules = sets
      .flatMap(rowRulesOf)
      .filter((rule) => rule.object === object.name || rule.object === '*')
      .filter((rule) => rule.positions.length === 0 || rule.positions.some((one) => positions.includes(one)));
  }

  may(action: Action): boolean {
    return this.grant.refusal(action) === undefined;
  }

  /** Only the fields that are hidden or read-only. */
  get limits(): ReadonlyMap<string, FieldLimits> {
    return this.settle().limits;
  }

  isHidden(field: string): boolean {
    return this.limits.get(field)?.hidden !== undefined;
  }

  reach(test: RowTest): Reach {
    return this.settle().reaches[test];
  }

  /** Works out all that depends on other objects, so that a later commit cannot mix with it. */
  settle(): NonNullable<ObjectAccess['settled']> {
    if (this.settled) return this.settled;
    const { object } = this;
    const fields = [...new Set([...Object.keys(object.fields), ...SYSTEM_FIELDS])].map(
      (name): [string, FieldLimits] => [name, this.limitsOf({ object, name, field: fieldOf(object, name) })],
    );
    const under = (owner?: string): Reach =>
      this.isOpen('write') ? [] : this.mastersFor('edit', { left: MOST_MASTERS }, owner);
    // Nobody writes what a row rule would then keep from them. Whoever may only create is told nothing of the record.
    const readable = this.may('read') ? this.narrowing('select', ({ using }) => using) : [];
    const checks = (operation: RuleOperation): Reach => [
      ...readable,
      ...this.narrowing(operation, ({ check, using }) => check ?? using),
    ];
    return (this.settled = {
      limits: new Map(fields.filter(([, { readOnly }]) => readOnly !== undefined)),
      reaches: {
        read: this.rowsFor('read'),
        edit: this.rowsFor('edit'),
        delete: this.rowsFor('delete'),
        created: [...under(), ...checks('insert')],
        edited: checks('update'),
        moved: under(owningFieldOf(object)),
      },
    });
  }

  /** What is worked out from a hidden field is hidden too. */
  private limitsOf(hop: Hop): FieldLimits {
    const limitsAt = (one: Hop): FieldLimits => {
      const { governed, grant } = this.access.to(one.object.name) ?? this;
      return fieldLimits(governed.sets, grant, one);
    };
    const [, ...inputs] = withInputs([hop], this.access.resolve);
    const input = inputs.find((one) => limitsAt(one).hidden !== undefined);
    const hidden = input && `it is worked out from the hidden field ${quote(`${input.object.name}.${input.name}`)}`;
    return hidden === undefined ? limitsAt(hop) : { hidden, readOnly: hidden };
  }

  private rowsFor(action: 'read' | 'edit' | 'delete', budget = { left: MOST_MASTERS }): Reach {
    if (!this.may(action)) return NO_ROWS;
    const operation = ({ read: 'select', edit: 'update', delete: 'delete' } as const)[action];
    return [
      ...(action === 'read' ? [] : this.rowsFor('read', { ...budget })),
      ...this.sharing(action, budget),
      ...this.narrowing(operation, ({ using }) => using),
    ];
  }

  /** What the sharing model gives, widened by the sharing rules. No rule shares the right to delete. */
  private sharing(action: 'read' | 'edit' | 'delete', budget: { left: number }): Reach {
    if (this.isOpen(action === 'read' ? 'read' : 'write')) return [];
    const { name, positions } = this.access.holder;
    const shared = this.governed.sharingRules
      .filter(({ mayEdit }) => action === 'read' || (action === 'edit' && mayEdit))
      .filter(
        ({ audience: { type, value } }) =>
          name === undefined || (type === 'user' ? value === name : positions.includes(value)),
      )
      .map((rule): Way => ({ kind: 'shared', rule, condition: rule.condition }));
    const owner = owningFieldOf(this.object);
    const masters = this.mastersFor(action === 'read' ? 'read' : 'edit', budget, owner);
    const start: Reach = masters.length > 0 ? masters : [[{ kind: 'owner', field: owner }]];
    return start.map((ways) => [...ways, ...shared]);
  }

  private isOpen(use: 'read' | 'write'): boolean {
    const { sharingModel } = this.object;
    const isPublic = sharingModel === 'public_read_write' || (sharingModel === 'public_read' && use === 'read');
    return isPublic || this.grant.setsOpening(use).length > 0;
  }

  private mastersFor(use: 'read' | 'edit', budget: { left: number }, owner?: string): Reach {
    if (this.object.sharingModel !== 'controlled_by_parent') return [];
    return mastersOf(this.object).map(([field, { reference = '' }]) => {
      const orphan: Way = { kind: 'orphan', field, owner };
      const master = budget.left-- > 0 ? this.access.to(reference) : undefined;
      const reach = master?.rowsFor(use, budget) ?? NO_ROWS;
      return !master || reachesNone(reach)
        ? [orphan]
        : [{ kind: 'master', field, master: master.object, use, reach }, orphan];
    });
  }

  private narrowing(operation: RuleOperation, conditionOf: (rule: RowRule) => unknown): Reach {
    const ways = this.rules.flatMap((rule): Way | [] => {
      const condition = rule.operations.includes(operation) ? conditionOf(rule) : undefined;
      return condition === undefined ? [] : { kind: 'rule', rule, condition };
    });
    return ways.length > 0 ? [ways] : [];
  }
}
