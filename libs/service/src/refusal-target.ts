import { idOfToken } from '@metaledger/access';
import { isItemName, isObject, isPackageId, LIMITS, type TypeRegistry } from '@metaledger/catalog';
import { seqOfId } from '@metaledger/event-log';
import type { Target } from '@metaledger/ledger';

/**
 * A role is checked before the request is, so what names a target may be anything, even a token pasted in the wrong
 * place. Only what has the right form goes on record.
 */
export function recordableTarget(types: TypeRegistry, target: Target): Target {
  const kept = (text: string | undefined, fits: (text: string) => boolean): string | undefined =>
    typeof text === 'string' && text.length <= LIMITS.nameLength && fits(text) && !idOfToken(text) ? text : undefined;
  return {
    type: types.find(target.type ?? '')?.name,
    name: kept(target.name, isItemName),
    packageId: kept(target.packageId, isPackageId),
    tokenId: kept(target.tokenId, (id) => /^[0-9a-f]{16}$/.test(id)),
    tokenName: kept(target.tokenName, Boolean),
    commitSeq: Number.isSafeInteger(target.commitSeq) ? target.commitSeq : undefined,
    commitId: kept(target.commitId, (id) => seqOfId(id) !== undefined),
    datasource: kept(target.datasource, isItemName),
    table: kept(target.table, Boolean),
  };
}

/** A text in a body that has not been checked yet. */
export function textAt(body: unknown, key: string): string | undefined {
  const value = isObject(body) ? body[key] : undefined;
  return typeof value === 'string' ? value : undefined;
}
