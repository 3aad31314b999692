import { type ReactNode, useState } from 'react';
import { api } from '@metaledger/client';
import { send } from '../api/client';
import { type ApiError, asApiError } from '../api/errors';
import type { Item, Json, Reply } from '../api/replies';
import { useKept } from '../state/unsaved';
import { isJson, labelOf, objectIn, words } from '../format';
import { useScope } from '../state/scope';
import { useAction } from '../state/use-action';
import { useReply } from '../state/use-reply';
import { Dialog } from '../ui/dialog';
import { Refused } from '../ui/findings';
import { Form } from '../ui/inputs';
import { Loaded, Notice } from '../ui/states';
import { announce } from '../ui/toast';
import { type Typed, typedOf, valueFromTyped, ValueInput } from './value-input';

const NOT_WRITTEN = ['formula', 'summary', 'autonumber'];

const isConflict = (error?: ApiError): boolean => error?.code === 'CONCURRENT_UPDATE';

interface Props {
  object: Item;
  /** Absent for a new record. */
  id?: string;
  onClose: () => void;
  onDone: () => void;
}

export function RecordDialog(props: Props): ReactNode {
  const { object, id, onClose } = props;
  const stored = useReply(id !== undefined && api.get('/data/{object}/{id}', { path: { object: object.name, id } }), {
    fixed: true,
  });
  const label = (labelOf(object.item.label) ?? object.name).toLowerCase();
  return (
    <Dialog title={id === undefined ? `New ${label}` : `Edit the ${label}`} onClose={onClose}>
      {id === undefined ? (
        <RecordForm {...props} />
      ) : (
        <Loaded result={stored}>{(found) => <RecordForm {...props} stored={found} onStale={stored.reloaded} />}</Loaded>
      )}
    </Dialog>
  );
}

function RecordForm({
  object: { name, item },
  id,
  stored,
  onStale,
  onClose,
  onDone,
}: Props & { stored?: Reply<'getRecord'>; onStale?: () => Promise<void> }): ReactNode {
  const { organization } = useScope();
  // Only what was typed is sent, so defaults apply, and another's change to other fields stays.
  const [typed, setTyped] = useKept<Record<string, Typed>>(`record ${organization ?? ''}/${name}/${id ?? ''}`, {});
  const [deletes, setDeletes] = useState(false);
  const action = useAction();
  const fields = Object.entries(objectIn(item.fields))
    .map(([key, field]) => [key, objectIn(field)] as const)
    .filter(([key, { type }]) => !NOT_WRITTEN.includes(String(type)) && (!stored || key in stored.record));
  const flaws = action.error?.fields ?? [];
  const isOvertaken = isConflict(action.error);
  const finish = (done: string): void => {
    setTyped({});
    announce(done);
    onClose();
    onDone();
  };
  const existing = { path: { object: name, id: id ?? '' }, organization, replaces: stored?.version };
  const save = async (): Promise<void> => {
    const body = Object.fromEntries(
      fields.flatMap(([key, field]) =>
        Object.hasOwn(typed, key) ? [[key, valueFromTyped(field, typed[key] ?? '')]] : [],
      ),
    );
    const call = stored
      ? api.patch('/data/{object}/{id}', { ...existing, body })
      : api.post('/data/{object}', { path: { object: name }, body, organization });
    const { warnings = [] } = await send(call);
    finish(['Saved the record.', ...warnings.map(({ message }) => message)].join(' '));
  };
  const remove = async (): Promise<void> => {
    await send(api.delete('/data/{object}/{id}', existing));
    finish('Deleted the record.');
  };
  const run = (work: () => Promise<void>): void =>
    action.run(() =>
      work().catch(async (error: unknown) => {
        // Saving again is offered only with the other's values on show, and their version to replace.
        if (isConflict(asApiError(error))) await onStale?.();
        throw error;
      }),
    );
  return (
    <Form onSubmit={() => run(save)}>
      {fields.map(([key, field]) => (
        <ValueInput
          key={key}
          label={`${labelOf(field.label) ?? words(key)}${field.required === true ? ' (required)' : ''}`}
          field={field}
          faults={flaws.filter((flaw) => flaw.field === key).map(({ message }) => message)}
          value={
            (Object.hasOwn(typed, key) ? typed[key] : undefined) ??
            typedOf(field, stored ? stored.record[key] : shownDefault(field))
          }
          onChange={(value) => setTyped({ ...typed, [key]: value })}
        />
      ))}
      {isOvertaken && (
        <Notice tone="warning" title="Someone else has changed this record">
          What you typed is untouched, and the other fields show their values. Save again to go on.
        </Notice>
      )}
      {action.error && !isOvertaken && <Refused error={action.error} title="Not saved" />}
      <div className="row end">
        {stored && (
          <button
            type="button"
            className={deletes ? 'danger' : undefined}
            disabled={action.busy}
            onClick={() => (deletes ? run(remove) : setDeletes(true))}
          >
            {deletes ? 'Delete it for good' : 'Delete'}
          </button>
        )}
        <button
          type="button"
          onClick={() => {
            setTyped({});
            onClose();
          }}
        >
          Cancel
        </button>
        <button className="primary" disabled={action.busy}>
          Save the record
        </button>
      </div>
    </Form>
  );
}

/** A default that is worked out when the record is saved cannot be shown before. */
const shownDefault = ({ defaultValue }: Json): unknown =>
  isJson(defaultValue) || defaultValue === 'NOW()' || defaultValue === 'current_user' ? undefined : defaultValue;
