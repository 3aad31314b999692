import type { ReactNode } from 'react';
import { api, type Call } from '@metaledger/client';
import type { Receipt, Reply } from '../api/replies';
import { counted } from '../format';
import { CommandButton } from '../ui/command';
import { Notice } from '../ui/states';
import type { ItemState } from '../state/use-item';

type Erased = Reply<'eraseItem'>;

const isEmpty = ({ erased, others }: Erased): boolean => erased.length + others.length === 0;

/** Erases one version, or else all that are out of use. */
export function EraseButton({ item, version }: { item: ItemState['ref']; version?: number }): ReactNode {
  const what = version === undefined ? 'old versions' : `v${version}`;
  const withReason = (reason: string): Call<Receipt> =>
    api.post('/meta/{type}/{name}/erase', {
      path: item,
      body: { versions: version === undefined ? undefined : [version], reason },
      organization: item.organizationId,
    });
  return (
    <CommandButton
      label={`Erase ${what}`}
      className="small"
      title={`Erase ${what} of ${item.name}`}
      explanation="The bodies are removed wherever the log has a copy, and this cannot be undone. Names, actors, messages and hashes stay, and so do older backups."
      verb="Erase for good"
      done={`Erased ${what} of ${item.name}.`}
      destructive
      call={withReason('A dry run')}
      withReason={withReason}
      owners={(rehearsed) => [
        item.organizationId,
        ...((rehearsed as Erased | undefined)?.others ?? []).map(({ organizationId }) => organizationId),
      ]}
      isBarredBy={(rehearsed) => isEmpty(rehearsed as Erased)}
      preview={(rehearsed) => <Preview reply={rehearsed as Erased} />}
    />
  );
}

function Preview({ reply }: { reply: Erased }): ReactNode {
  const { erased, others, kept, physical } = reply;
  const parts = [
    erased.length > 0 && erased.map((version) => `v${version}`).join(', '),
    others.length > 0 && `${counted(others.length, 'place')} in changes, code or other items`,
  ];
  return (
    <>
      <Notice
        tone={isEmpty(reply) ? 'neutral' : 'warning'}
        title={isEmpty(reply) ? 'There is nothing to erase' : `This erases ${parts.filter(Boolean).join(', and ')}`}
      >
        {kept.length > 0 && `${kept.map(({ reason }) => reason).join(' ')} What is in use stays.`}
      </Notice>
      {!physical && (
        <Notice tone="warning" title="This store keeps the bytes">
          No node will serve them. To be rid of them, restore a backup into a new store.
        </Notice>
      )}
    </>
  );
}
