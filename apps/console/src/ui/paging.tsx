import { type ReactNode, useState } from 'react';
import { numeral } from '../format';
import { hrefWith, navigate, useRoute, wholeNumber } from '../state/route';

interface PagerProps {
  page: number;
  size: number;
  total: number;
  onPage: (page: number) => void;
}

export function Pager({ page, size, total, onPage }: PagerProps): ReactNode {
  if (total <= size && page === 1) return null;
  const last = Math.max(1, Math.ceil(total / size));
  return (
    <div className="pager">
      <span className="muted grow" role="status">
        {numeral(Math.min(total, (page - 1) * size + 1))}–{numeral(Math.min(total, page * size))} of {numeral(total)}
      </span>
      <button type="button" className="small" disabled={page <= 1} onClick={() => onPage(Math.min(last, page - 1))}>
        Previous
      </button>
      <button type="button" className="small" disabled={page >= last} onClick={() => onPage(page + 1)}>
        Next
      </button>
    </div>
  );
}

/** For a list that is newest first, and pages by the URL's `before`. `last` names its last row if there are older ones. */
export function OlderPager({ last }: { last?: string | number }): ReactNode {
  const { before } = useRoute().params;
  if (last === undefined && before === undefined) return null;
  return (
    <div className="pager">
      {before !== undefined && (
        <a className="button small" href={hrefWith({ before: undefined })}>
          Newest
        </a>
      )}
      {last !== undefined && (
        <a className="button small" href={hrefWith({ before: last })} onClick={() => window.scrollTo(0, 0)}>
          Older
        </a>
      )}
    </div>
  );
}

export function usePageInUrl(): [number, (page: number) => void] {
  const page = Math.max(1, wholeNumber(useRoute().params.page) ?? 1);
  const turnTo = (next: number): void => {
    navigate(hrefWith({ page: next > 1 && next }));
    window.scrollTo(0, 0);
  };
  return [page, turnTo];
}

interface PagedProps<Row> {
  rows: readonly Row[];
  size: number;
  /** For a view's main list. */
  inUrl?: boolean;
  children: (rows: Row[]) => ReactNode;
}

/** Draws one page of a list that the server gives whole. */
export function Paged<Row>({ rows, size, inUrl = false, children }: PagedProps<Row>): ReactNode {
  const [local, shared] = [useState(1), usePageInUrl()];
  const [wanted, onPage] = inUrl ? shared : local;
  const page = Math.max(1, Math.min(wanted, Math.ceil(rows.length / size)));
  return (
    <>
      {children(rows.slice((page - 1) * size, page * size))}
      <Pager page={page} size={size} total={rows.length} onPage={onPage} />
    </>
  );
}
