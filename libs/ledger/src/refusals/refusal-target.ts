import { seqOfId } from '@metaledger/event-log';
import {
  isChangeName,
  isItemName,
  isPackageId,
  LIMITS,
  looksLikeCredential,
  type TypeRegistry,
} from '@metaledger/model';
import type { RefusedTarget } from './refusal-record';

/**
 * A role is checked before the request is, so what names a target may be anything, even a token pasted in the wrong
 * place. Only what has the right form goes on record.
 */
export function recordableTarget(types: TypeRegistry, target: RefusedTarget): RefusedTarget {
  const kept = (text: string | undefined, fits: (text: string) => boolean): string | undefined =>
    typeof text === 'string' && text.length <= LIMITS.nameLength && fits(text) && !looksLikeCredential(text)
      ? text
      : undefined;
  return {
    type: types.find(target.type ?? '')?.name,
    name: kept(target.name, isItemName),
    packageId: kept(target.packageId, isPackageId),
    change: kept(target.change, isChangeName),
    tokenId: kept(target.tokenId, (id) => /^[0-9a-f]{16}$/.test(id)),
    tokenName: kept(target.tokenName, Boolean),
    commitSeq: Number.isSafeInteger(target.commitSeq) ? target.commitSeq : undefined,
    commitId: kept(target.commitId, (id) => seqOfId(id) !== undefined),
    datasource: kept(target.datasource, isItemName),
    table: kept(target.table, Boolean),
  };
}
