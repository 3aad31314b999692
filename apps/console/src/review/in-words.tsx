import { type ReactNode, useState } from 'react';
import type { ItemChange, Json } from '../api/replies';
import { Toggle } from '../ui/layout';
import { Paged } from '../ui/paging';
import { sentencesOf } from './sentences';

/** Says what changed, with the exact difference, which is its children, a click away. */
export function InWords({
  change,
  body,
  children,
}: {
  change: ItemChange;
  body?: Json;
  children: ReactNode;
}): ReactNode {
  const [isExact, setExact] = useState(false);
  const sentences = sentencesOf(change, body);
  if (sentences.length === 0) return children;
  return (
    <>
      <Paged rows={sentences} size={15}>
        {(rows) => (
          <ul className="sentences">
            {rows.map((sentence, index) => (
              <li key={index}>{sentence}</li>
            ))}
          </ul>
        )}
      </Paged>
      <div className="change-head">
        <Toggle label="Exact difference" open={isExact} onToggle={setExact} />
      </div>
      {isExact && children}
    </>
  );
}
