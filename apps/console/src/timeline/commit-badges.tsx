import type { ReactNode } from 'react';
import type { Commit } from '../api/replies';
import { Badge } from '../ui/marks';

export function CommitBadges({ commit: { force, override } }: { commit: Commit }): ReactNode {
  return (
    <>
      {force && <Badge tone="warning">forced</Badge>} {override && <Badge tone="error">approvals overridden</Badge>}
    </>
  );
}
