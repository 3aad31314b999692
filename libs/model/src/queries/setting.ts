import { quote } from '@metaledger/json';
import type { Field } from '../fields/field';
import { objectNamed } from '../fields/field-paths';
import type { ObjectBody } from '../fields/object-shape';
import { Refusal } from '../findings/refusal';
import type { Resolve } from '../references/reference';

/** What a query depends on beside its own text. */
export interface QuerySetting {
  now: Date;
  /** The zone in which days begin and end. */
  timezone: string;
  userId?: string;
  organizationId?: string;
  /** What the columns may hold: only what their fields say, that in other forms too, or anything at all. */
  columns: 'managed' | 'external' | 'untyped';
  /** What a table really has in a field, which for an external table's system fields only it can say. */
  fieldHeld?(object: ObjectBody, name: string): Field | undefined;
  /** Whether a field is hidden from the asker, who then may not name it. */
  isHidden?(object: ObjectBody, name: string): boolean;
  /** Whether the request could read an object by itself. */
  mayRead?(name: string): boolean;
  /** `isAsked` is set if the request itself leads there, and not a formula or a summary. It may refuse. */
  objectNamed(name: string, isAsked: boolean): ObjectBody | undefined;
}

/** Why a query cannot be run. */
export class NotQueryable extends Error {
  /** Set if the gate has a rule of its own for the cause. */
  isReportedElsewhere = false;
  /** Set if a path that was asked for leaves its datasource. */
  crossesDatasources = false;

  constructor(
    message: string,
    /** Set if it names a field that is not there. */
    readonly unknownField?: string,
  ) {
    super(message);
  }
}

export const fieldForbidden = (object: string, field: string, use: 'read' | 'write'): Refusal =>
  new Refusal(
    'FORBIDDEN',
    `The caller's permission sets do not let it ${use} the field ${quote(field)} of ${quote(object)}.`,
  );

/** For the gate, which plans a query as a read would, and runs none. */
export const trialSetting = (object: ObjectBody, resolve: Resolve): QuerySetting => ({
  now: new Date('2030-01-01'),
  timezone: 'UTC',
  userId: 'someone',
  organizationId: 'somewhere',
  columns: object.external === undefined ? 'managed' : 'untyped',
  objectNamed: (name) => objectNamed(resolve, name),
});
