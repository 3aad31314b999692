import { z } from 'zod';
import { quote } from '@metaledger/json';
import { Refusal } from '../findings/refusal';
import { itemKey, type ItemRef } from '../item-ref';
import type { PartKind } from '../schema/parts';
import { isItemName } from './names';

/**
 * An identity is a thing's first name, and a generation if others had that name before it: `price`, then `price$1`.
 * These are those of an item and of its parts, by their present names.
 */
export type Identities = { readonly identity?: string } & {
  readonly [Kind in PartKind]?: Readonly<Record<string, string>>;
};

export const firstNameOf = (identity: string): string => identity.replace(/\$\d+$/, '');

/** It may come to name a table, a column or a file. */
export const isIdentity = (text: string): boolean => isItemName(text.replace(/\$(0|[1-9]\d{0,8})$/, ''));

const identity = z.string().refine(isIdentity, 'Expected a name, or a name and a generation, such as "price$1"');
const ofParts = z.record(z.string(), identity).optional();

export const identitiesSchema = z.array(
  z.strictObject({
    type: z.string(),
    name: z.string(),
    organizationId: z.string().optional(),
    identity: identity.optional(),
    field: ofParts,
    measure: ofParts,
    dimension: ofParts,
  }),
);

/** The `identities` of an export, by the key of each item. It lists only those that differ from their names. */
export function readIdentities(input: unknown): Map<string, Identities> {
  const { data, error } = identitiesSchema.safeParse(input);
  if (data)
    return new Map(
      data.map(({ type, name, organizationId, ...own }) => [itemKey({ type, name, organizationId }), own]),
    );
  const { path, message } = error.issues[0] ?? { path: [], message: '' };
  throw new Refusal('INVALID_REQUEST', `${quote(['identities', ...path].join('.'))} cannot be read. ${message}.`);
}

/** The same list, for some items. */
export function listIdentities(items: readonly { ref: ItemRef; identities?: Identities }[]): (ItemRef & Identities)[] {
  return items.flatMap(({ ref, identities = {} }) =>
    Object.keys(identities).length > 0 ? { ...ref, ...identities } : [],
  );
}
