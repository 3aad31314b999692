import { type ReactNode, useState } from 'react';
import { api } from '@metaledger/client';
import type { Item, Json, Reply } from '../api/replies';
import { isJson, words } from '../format';
import type { Option } from '../state/names';
import { hrefToItem, navigate } from '../state/route';
import type { ItemState } from '../state/use-item';
import { type Command, CommandDialog } from '../ui/command';
import { Dialog } from '../ui/dialog';
import { Form, Input, Select } from '../ui/inputs';
import { OwnerNotice } from '../ui/owner-notice';
import { ownersOf } from '../ui/whose';

const PARTS: Partial<Record<string, string[]>> = {
  object: ['field'],
  object_extension: ['field'],
  dataset: ['dimension', 'measure'],
};

/** Each part as "field amount". Fields are a map, and the other parts are lists. */
export function partsOf(type: string, body: Json): string[] {
  return (PARTS[type] ?? []).flatMap((kind) => {
    const parts = body[`${kind}s`];
    const names = Array.isArray(parts)
      ? parts.filter(isJson).map(({ name }) => String(name))
      : Object.keys(parts ?? {});
    return names.map((name) => `${kind} ${name}`);
  });
}

interface RenameProps {
  item: ItemState['ref'];
  /** Absent for a shadowed object, which cannot be read. */
  active?: Item;
  label?: string;
}

/** Asks what to rename, and then shows every edit before anything is committed. */
export function RenameButton({ item, active, label = 'Rename' }: RenameProps): ReactNode {
  const [step, setStep] = useState<'ask' | Command>();
  const [part, setPart] = useState('');
  const [to, setTo] = useState('');
  const [kind = '', from = item.name] = part.split(' ');
  const options = partsOf(item.type, active?.item ?? {}).map((one): Option => [one, `The ${one}`]);
  const command = (): Command => ({
    title: `Rename ${from} to ${to}`,
    explanation: 'Everything that names it is rewritten in one commit, and records keep their values.',
    verb: 'Rename',
    done: `Renamed ${from} to ${to}.`,
    editsChange: true,
    call: api.post('/meta/{type}/{name}/rename', {
      path: item,
      body: { to, ...(part && { [kind]: from }) },
      organization: item.organizationId,
      replaces: active?.version,
    }),
    owners: (rehearsed) => [
      item.organizationId,
      ...ownersOf((rehearsed as Reply<'renameItem'> | undefined)?.changes ?? []),
    ],
    onDone: () => {
      setStep(undefined);
      setPart('');
      setTo('');
      if (part === '') navigate(hrefToItem({ ...item, name: to }));
    },
  });
  return (
    <>
      <button type="button" onClick={() => setStep('ask')}>
        {label}
      </button>
      {step === 'ask' && (
        <Dialog title={`Rename in ${item.name}`} onClose={() => setStep(undefined)}>
          <Form onSubmit={() => setStep(command())}>
            <OwnerNotice owners={[item.organizationId]} />
            {options.length > 0 && (
              <Select
                label="What to rename"
                value={part}
                options={[['', `The ${words(item.type).toLowerCase()} itself`], ...options]}
                onChange={setPart}
              />
            )}
            <Input label="New name" required value={to} onChange={setTo} />
            <div className="row end">
              <button type="button" onClick={() => setStep(undefined)}>
                Cancel
              </button>
              <button className="primary">Show the edits</button>
            </div>
          </Form>
        </Dialog>
      )}
      {typeof step === 'object' && <CommandDialog command={step} onClose={() => setStep(undefined)} />}
    </>
  );
}
