import type { ReactNode } from 'react';
import { head } from '../api/head';
import { useStore } from '../api/store';
import { dateAndTime, numeral } from '../format';
import { instantOf, useCommitAt } from '../state/lookups';
import { hrefTo, hrefWith, setFilter, wholeNumber } from '../state/route';
import { useTypedValue } from '../state/use-debounced';
import { Icon } from '../ui/icon';

export function PastBanner({ at }: { at: string }): ReactNode {
  const newest = useStore(head);
  const { commit, pending } = useCommitAt(at);
  const given = wholeNumber(at);
  // An organization is not shown every commit, so the one in view may be earlier than the one that was asked for.
  const seq = given ?? commit?.seq ?? 0;
  const [slid, setSlid] = useTypedValue(String(seq), (moment) => setFilter({ at: moment }));
  const shown = Number(slid) === seq ? commit : undefined;
  return (
    <section className="past-banner" aria-label="Past moment">
      <p className="grow" role="status">
        <strong>Viewing the past, read-only.</strong> {given === undefined && `At ${dateAndTime(instantOf(at))}. `}
        {given === undefined && !commit
          ? !pending && 'There was no commit yet'
          : `Commit ${numeral(shown?.seq ?? Number(slid))}`}
        {shown && `, ${dateAndTime(shown.ts)}`}
      </p>
      <div className="row">
        <button
          type="button"
          className="small"
          aria-label="Previous commit"
          disabled={seq <= 1}
          onClick={() => setFilter({ at: seq - 1 })}
        >
          <Icon name="left" />
        </button>
        <input
          type="range"
          aria-label="Commit in view"
          min={1}
          max={newest}
          value={slid}
          onChange={({ target }) => setSlid(target.value)}
        />
        <button
          type="button"
          className="small"
          aria-label="Next commit"
          disabled={seq >= newest}
          onClick={() => setFilter({ at: seq + 1 })}
        >
          <Icon name="right" />
        </button>
        <a className="button small" href={hrefTo(['timeline', 'compare'], { from: at, to: newest })}>
          Compare with now
        </a>
        <a className="button small" href={hrefWith({ at: undefined })}>
          Return to now
        </a>
      </div>
    </section>
  );
}
