import { type AccessChange, boundTo, type Caller, type Steps } from '@metaledger/catalog';
import { Pacer } from '@metaledger/platform';
import { visibleTo } from '../visibility';
import type { AccessKeys } from './reply-parts';

const MOST_LISTED = 2000;

/** Changes of access as a reply has them for one caller. */
export async function listedAccess(caller: Caller, finding: Steps<AccessChange[]>): Promise<AccessKeys> {
  const all = (await new Pacer().run(finding)).filter(visibleTo(caller, boundTo(caller)));
  const rank = ({ gained }: AccessChange): number => (gained.length > 0 ? 0 : 1);
  const access = all.sort((left, right) => rank(left) - rank(right)).slice(0, MOST_LISTED);
  return { access, ...(all.length > access.length && { moreAccess: all.length - access.length }) };
}
