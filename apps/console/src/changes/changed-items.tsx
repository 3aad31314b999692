import type { ReactNode } from 'react';
import { api } from '@metaledger/client';
import type { Change } from '../api/replies';
import { keyOf, numeral } from '../format';
import { InWords } from '../review/in-words';
import { useScope } from '../state/scope';
import { useReply } from '../state/use-reply';
import { CommandButton } from '../ui/command';
import { ChangeHead, DifferenceTable } from '../ui/differences';
import { Card } from '../ui/layout';
import { ItemLink } from '../ui/marks';
import { Paged } from '../ui/paging';
import { Empty } from '../ui/states';

export function ChangedItems({ change }: { change: Change }): ReactNode {
  const { may } = useScope();
  const { name, status, organizationId } = change;
  const all = [...change.packages, ...change.items];
  const isOpen = status === 'open';
  return (
    <Card title="Edits" aside={<span className="count">{numeral(all.length)}</span>}>
      {all.length === 0 && (
        <Empty icon="change" title="No edits">
          {isOpen && 'Go inside the change, and edit items as usual.'}
        </Empty>
      )}
      <Paged rows={all} size={10} inUrl>
        {(rows) =>
          rows.map((item) => (
            <div key={keyOf(item)} className="change">
              <ChangeHead change={item}>
                <span className="grow">
                  <ItemLink item={item} />
                </span>
                {isOpen && may('draft') && (
                  <CommandButton
                    label="Drop"
                    className="small"
                    title={`Drop ${item.name} from the change`}
                    explanation="Its edits leave the change, and the approvals lapse. You count as an author from then on, and cannot approve it."
                    verb="Drop"
                    done={`Dropped ${item.name}.`}
                    destructive
                    servesNothing
                    owners={() => [item.organizationId]}
                    call={api.post('/changes/{change}/drop', {
                      path: { change: name },
                      body: { type: item.type, name: item.name, organizationId: item.organizationId },
                      organization: organizationId,
                    })}
                  />
                )}
              </ChangeHead>
              <ItemInWords item={item} change={change} />
            </div>
          ))
        }
      </Paged>
    </Card>
  );
}

/** A path gives only the place of a list's entry, so the body is read for its name. */
function ItemInWords({ item, change }: { item: Change['items'][number]; change: Change }): ReactNode {
  const { type, name, organizationId: organization, added, removed, changed } = item;
  const isNeeded =
    change.status === 'open' && [...added, ...removed, ...changed].some(({ path }) => /\.\d+\./.test(path));
  const { data } = useReply(
    isNeeded &&
      organization === change.organizationId &&
      api.get('/meta/{type}/{name}', { path: { type, name }, query: { change: change.name }, organization }),
  );
  return (
    <InWords change={item} body={data?.item}>
      <DifferenceTable difference={item} />
    </InWords>
  );
}
