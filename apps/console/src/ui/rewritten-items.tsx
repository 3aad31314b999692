import type { ReactNode } from 'react';
import type { Receipt } from '../api/replies';
import { keyOf } from '../format';
import { ChangeHead, DifferenceTable } from './differences';
import { Paged } from './paging';

/** What the renames in a command would change in each item. */
export function RewrittenItems({ edits }: { edits: NonNullable<Receipt['edits']> }): ReactNode {
  return (
    <Paged rows={edits} size={5}>
      {(rows) =>
        rows.map((edit) => (
          <div key={keyOf(edit)} className="change">
            <ChangeHead change={edit}>
              <span className="mono">
                {edit.type}/{edit.name}
                {edit.organizationId && ` (${edit.organizationId})`}
              </span>
            </ChangeHead>
            <DifferenceTable difference={edit} />
          </div>
        ))
      }
    </Paged>
  );
}
