import type { ReactNode } from 'react';
import type { Datasource, TestResult } from '../api/replies';
import { Badge } from '../ui/marks';
import { Notice } from '../ui/states';

/** A host can fall silent with no commit. */
export const STATUS_REFRESH = { everyMs: 3000 };

export function StatusBadge({ datasource: { active, status } }: { datasource: Datasource }): ReactNode {
  if (!active) return <Badge>inactive</Badge>;
  if (status === 'unvalidated') return <Badge>not checked</Badge>;
  return status === 'ok' ? <Badge tone="ok">connected</Badge> : <Badge tone="error">failing</Badge>;
}

export function OriginBadges({ datasource: { origin, conflictsWithCode } }: { datasource: Datasource }): ReactNode {
  return (
    <span className="badges">
      {origin === 'code' ? <Badge>code</Badge> : <Badge tone="ok">stored</Badge>}
      {conflictsWithCode && <Badge tone="warning">shadowed</Badge>}
    </span>
  );
}

export function TestOutcome({ result: { ok, latencyMs, error } }: { result: TestResult }): ReactNode {
  return ok ? (
    <Notice tone="ok" title="The connection works">
      It answered in {Math.round(latencyMs)} ms.
    </Notice>
  ) : (
    <Notice tone="error" title="The connection failed">
      {error}
    </Notice>
  );
}
