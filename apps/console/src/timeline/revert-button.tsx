import type { ReactNode } from 'react';
import { api } from '@metaledger/client';
import type { Receipt, Reply } from '../api/replies';
import { keyOf } from '../format';
import { hrefTo, navigate } from '../state/route';
import { useScope } from '../state/scope';
import { CommandButton } from '../ui/command';
import { Table } from '../ui/layout';
import { Badge, ItemLink } from '../ui/marks';
import { Paged } from '../ui/paging';
import { Notice } from '../ui/states';
import { ownersOf } from '../ui/whose';
import { FilterNotice, useFilterInWords } from './filter-notice';

type Reverted = Reply<'revertCommit'>['reverted'];

const revertedBy = (receipt: Receipt): Reverted => (receipt as Reply<'revertCommit'>).reverted;

/** A revert undoes the whole commit, though an organization is shown only its own part of it. */
export function RevertButton({ seq }: { seq: number }): ReactNode {
  const { organization } = useScope();
  const isFiltered = useFilterInWords() !== undefined;
  const reachesUnseen = (receipt: Receipt): boolean =>
    organization !== undefined && ownersOf(revertedBy(receipt)).some((owner) => owner && owner !== organization);
  return (
    <CommandButton
      label={isFiltered ? 'Revert the whole commit' : 'Revert'}
      title={`Revert commit ${seq}`}
      explanation="A new commit undoes this one's changes to served items and to packages. The log keeps both."
      verb="Revert"
      editsChange
      canMerge
      done={`Reverted commit ${seq}.`}
      destructive
      call={api.post('/log/{seq}/revert', { path: { seq: String(seq) }, organization })}
      owners={(rehearsed) => rehearsed && ownersOf(revertedBy(rehearsed))}
      isBarredBy={reachesUnseen}
      preview={(rehearsed) => (
        <>
          <FilterNotice seq={seq} consequence="The revert undoes all of it, as listed here." />
          {reachesUnseen(rehearsed) && (
            <Notice tone="error" title="This commit also changed other organizations' items">
              This page does not show those changes.{' '}
              <a href={hrefTo(['timeline', seq], { org: '' })}>Open the commit in the whole environment</a> to see them
              and to revert it.
            </Notice>
          )}
          <RevertedItems items={revertedBy(rehearsed)} />
        </>
      )}
      onDone={() => navigate(hrefTo(['timeline']))}
    />
  );
}

function RevertedItems({ items }: { items: Reverted }): ReactNode {
  if (items.length === 0) return null;
  return (
    <Paged rows={items} size={10}>
      {(rows) => (
        <Table label="Reverted items" columns={['Item', 'Would be']}>
          {rows.map((item) => (
            <tr key={keyOf(item)}>
              <td>
                <ItemLink item={item} />
              </td>
              <td>{item.action === 'removed' ? <Badge tone="error">deleted</Badge> : <Badge>restored</Badge>}</td>
            </tr>
          ))}
        </Table>
      )}
    </Paged>
  );
}
