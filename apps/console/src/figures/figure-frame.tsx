import type { ReactNode } from 'react';
import type { Json } from '../api/replies';
import type { Result } from '../state/use-reply';
import { Loaded, Notice } from '../ui/states';

/** A dashboard, a dataset or a report. */
export interface Subject {
  /** Absent for text that is not served, which is then sent along. */
  name?: string;
  body: Json;
}

export const TIMEZONE = Intl.DateTimeFormat().resolvedOptions().timeZone;

interface FigureFrameProps<Reply> {
  result: Result<Reply>;
  controls?: ReactNode;
  children: (data: Reply) => ReactNode;
}

export function FigureFrame<Reply>({ result, controls, children }: FigureFrameProps<Reply>): ReactNode {
  const { error } = result;
  return (
    <div className="stack figures" aria-busy={result.pending}>
      <div className="filters">
        {controls}
        <p className="figure-tools">
          <span className="muted detail">Time zone: {TIMEZONE}</span>
          {/* Records change with no commit, so the console does not hear of it. */}
          <button type="button" className="small" onClick={result.reload}>
            Refresh
          </button>
        </p>
      </div>
      {error && !error.isTransient ? (
        <Notice tone="warning" title="No figures">
          {error.message}
        </Notice>
      ) : (
        <Loaded result={result}>{children}</Loaded>
      )}
    </div>
  );
}
