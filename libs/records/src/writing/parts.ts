import { Digits, isObject } from '@metaledger/json';
import { type Definition, OWNER } from '@metaledger/model';
import { objectOf, type Tables } from '../tables/tables';
import { assertMayGiveId, ownerNamedIn, ownerOfNew } from './ownership';
import type { Part } from './preparation';

/** New records, in runs that each belong to one organization, which they are stamped with. */
export function partsOfNew(
  tables: Tables,
  definition: Definition,
  inputs: readonly unknown[],
  { isBatch = false, isSeed = false },
): [Part, ...Part[]] {
  const placeOf = (at: number): number | undefined => (isBatch ? at : undefined);
  const whole = { tables, definition, inputs, offset: placeOf(0) };
  if (inputs.some((input) => !isObject(input) || input instanceof Digits)) return [whole];
  if (!tables.isDivided(definition)) {
    if (tables.tenant.actsBy) inputs.forEach((input, at) => ownerNamedIn(input, tables.tenant, placeOf(at)));
    return [whole];
  }
  const parts: (Part & { inputs: unknown[] })[] = [];
  for (const [at, input] of inputs.entries()) {
    if (!isSeed) assertMayGiveId(input, tables.tenant, placeOf(at));
    const rowsOf = ownerOfNew(input, tables.tenant, placeOf(at));
    if (parts.at(-1)?.tables.tenant.rowsOf !== rowsOf) {
      const own = tables.for({ ...tables.tenant, rowsOf });
      parts.push({ tables: own, definition: own.served(objectOf(definition).name), inputs: [], offset: placeOf(at) });
    }
    parts.at(-1)?.inputs.push({ ...(input as object), [OWNER]: rowsOf });
  }
  const [first = whole, ...rest] = parts;
  return [first, ...rest];
}
