import { asText } from '@metaledger/expressions';
import { isObject, own, quote, valueAt } from '@metaledger/json';
import type { ObjectBody } from '../fields/object-shape';
import type { PermissionBody } from '../types/permission/permission-shape';

export const ACTIONS = ['read', 'create', 'edit', 'delete', 'transfer'] as const;

export type Action = (typeof ACTIONS)[number];

type Entry = PermissionBody['objects'][string];

const ALLOWS: Record<Action, (entry: Entry) => boolean | undefined> = {
  read: (entry) => entry.allowRead ?? seesAll(entry),
  create: (entry) => entry.allowCreate,
  edit: (entry) => entry.allowEdit ?? entry.modifyAllRecords,
  delete: (entry) => entry.allowDelete ?? entry.modifyAllRecords,
  transfer: (entry) => entry.allowTransfer === true || entry.modifyAllRecords,
};

/** The keys of `requiredPermissions`, where that is a map. */
const REQUIRED_FOR: Record<Action, string> = {
  read: 'read',
  create: 'create',
  edit: 'update',
  delete: 'delete',
  transfer: 'transfer',
};

const seesAll = (entry: Entry): boolean => entry.viewAllRecords === true || entry.modifyAllRecords === true;

/** A key under an object's name takes the place of the same key under `*`. */
function entryFor({ objects }: PermissionBody, object: ObjectBody): Entry {
  const any = own(objects, '*') ?? {};
  const isOpen = valueAt(object.access, 'default') !== 'private' || seesAll(any);
  return { ...(isOpen && any), ...own(objects, object.name) };
}

/** What some permission sets together allow on an object, whatever the row. */
export class ObjectGrant {
  readonly systemPermissions: ReadonlySet<string>;
  private readonly entries: { set: string; entry: Entry }[];

  constructor(
    sets: readonly PermissionBody[],
    private readonly object: ObjectBody,
    more: readonly string[] = [],
  ) {
    this.entries = sets.map((set) => ({ set: set.name, entry: entryFor(set, object) }));
    this.systemPermissions = new Set([...more, ...sets.flatMap(({ systemPermissions = [] }) => systemPermissions)]);
  }

  setsAllowing(action: Action): string[] {
    return this.setsWhere(ALLOWS[action]);
  }

  /** The sets that open every row to reading, or to writing. */
  setsOpening(use: 'read' | 'write'): string[] {
    return this.setsWhere((entry) =>
      use === 'read'
        ? seesAll(entry) || entry.readScope === 'org'
        : entry.modifyAllRecords === true || entry.writeScope === 'org',
    );
  }

  /** Why an action is not allowed, if it is not. */
  refusal(action: Action): string | undefined {
    if (this.setsAllowing(action).length === 0) return 'none of its permission sets allows that';
    const lacking = this.lacking(this.object.requiredPermissions, action);
    if (lacking !== undefined) return `that needs the system permission ${quote(lacking)}`;
    const needsReading = action === 'edit' || action === 'delete';
    return needsReading && this.refusal('read') !== undefined ? 'it may not read them' : undefined;
  }

  /** The first of an object's or a field's `requiredPermissions` that is not held. Nobody holds what is no name. */
  lacking(required: unknown, action: Action): string | undefined {
    const isByAction =
      isObject(required) && Object.keys(required).every((key) => Object.values(REQUIRED_FOR).includes(key));
    const names = [(isByAction ? required[REQUIRED_FOR[action]] : required) ?? []].flat();
    return names.map(asText).find((name) => !this.systemPermissions.has(name));
  }

  private setsWhere(holds: (entry: Entry) => boolean | undefined): string[] {
    return this.entries.flatMap(({ set, entry }) => (holds(entry) ? set : []));
  }
}

/** Every name in the `requiredPermissions` of an object, and of some of its fields. */
export function requiredBy(object: ObjectBody, fields: readonly string[]): string[] {
  const lists = [object, ...fields.map((name) => own(object.fields, name))].map((one) => one?.requiredPermissions);
  return [
    ...new Set(lists.flatMap((list) => (isObject(list) ? Object.values(list) : [list ?? []]).flat().map(asText))),
  ];
}

export const NEEDS_TRANSFER = 'another owner needs "allowTransfer" or "modifyAllRecords"';
