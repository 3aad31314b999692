import { type ReactNode, useState } from 'react';
import type { Json } from '../api/replies';
import { fromLocalInput, labelOf, objectsIn, textIn, toLocalInput } from '../format';
import { targetOf, useBody, type Option } from '../state/names';
import { useDebounced } from '../state/use-debounced';
import { useReply } from '../state/use-reply';
import { Checkboxes, Input, Select, TextArea } from '../ui/inputs';
import { nameOfRecord, useRecordNames, useRecordQuery } from './record-names';

const NUMBERS = ['number', 'currency', 'percent', 'rating', 'slider', 'progress'];
const STRUCTURED = ['json', 'vector', 'repeater', 'composite', 'record', 'location', 'address', 'tags'];
const LONG = ['textarea', 'markdown', 'html', 'richtext', 'code'];
const NATIVE = new Map(
  Object.entries({ date: 'date', datetime: 'datetime-local', time: 'time', password: 'password', secret: 'password' }),
);
const MOST_CHOICES = 50;

/** What a control holds: a text, or for several values a list of them. */
export type Typed = string | string[];

const hasSeveral = (field: Json): boolean =>
  (field.multiple === true || ['multiselect', 'checkboxes'].includes(String(field.type))) &&
  (field.options !== undefined || targetOf(field) !== undefined);

const isStructured = (field: Json): boolean =>
  !hasSeveral(field) && (STRUCTURED.includes(String(field.type)) || field.multiple === true);

export function typedOf(field: Json, value: unknown): Typed {
  if (hasSeveral(field)) return [value ?? []].flat().map(String);
  if (value === null || value === undefined) return '';
  if (field.type === 'datetime') return toLocalInput(textIn(value));
  return typeof value === 'string' && !isStructured(field) ? value : JSON.stringify(value);
}

/** What is not of its field's type is sent as it was typed, so that the server says what is wrong with it. */
export function valueFromTyped(field: Json, typed: Typed): unknown {
  const chosen = (text: string): unknown =>
    objectsIn(field.options).find(({ value }) => String(value) === text)?.value ?? text;
  if (Array.isArray(typed)) return typed.map(chosen);
  if (typed === '') return null;
  if (field.type === 'datetime') return fromLocalInput(typed) ?? typed;
  if (field.type === 'boolean' || field.type === 'toggle') return typed === 'true';
  // A number with more digits than JSON keeps goes as text.
  if (NUMBERS.includes(String(field.type)))
    return typed.length <= 15 && Number.isFinite(Number(typed)) ? Number(typed) : typed;
  try {
    return isStructured(field) ? JSON.parse(typed) : chosen(typed);
  } catch {
    return typed;
  }
}

interface Props {
  label: string;
  field: Json;
  faults?: string[];
  value: Typed;
  onChange: (typed: Typed) => void;
}

export function ValueInput({ field, ...props }: Props): ReactNode {
  const type = String(field.type);
  const isFlag = type === 'boolean' || type === 'toggle';
  const options = objectsIn(field.options).map(({ value, label }): Option => [
    String(value),
    labelOf(label) ?? String(value),
  ]);
  if (targetOf(field) !== undefined) return <LookupInput field={field} {...props} />;
  if (isFlag)
    return (
      <Choice
        {...props}
        options={[
          ['true', 'Yes'],
          ['false', 'No'],
        ]}
      />
    );
  if (options.length > 0 && !isStructured(field)) return <Choice {...props} options={options} />;
  const text = { ...props, value: String(props.value) };
  if (isStructured(field)) return <TextArea {...text} hint="As JSON." />;
  if (LONG.includes(type)) return <TextArea {...text} />;
  return (
    <Input {...text} type={NATIVE.get(type)} step="any" inputMode={NUMBERS.includes(type) ? 'decimal' : undefined} />
  );
}

function Choice({ value, options, ...about }: Omit<Props, 'field'> & { options: Option[] }): ReactNode {
  if (!Array.isArray(value)) return <Select {...about} options={[['', 'None'], ...options]} value={value} />;
  return (
    <div>
      <Checkboxes label={about.label} options={options} chosen={value} onChange={about.onChange} />
      {about.faults?.map((fault) => (
        <p key={fault} className="fault">
          {fault}
        </p>
      ))}
    </div>
  );
}

/** Offers records by their names. With more than a list can hold, it can be searched. */
function LookupInput({ field, ...props }: Props): ReactNode {
  const [typed, setTyped] = useState('');
  const [target = '', search, query] = [targetOf(field), useDebounced(typed, 250), useRecordQuery()];
  const body = useBody('object', target);
  const { data } = useReply(query(target, { search: search || undefined, limit: MOST_CHOICES }), { smooth: true });
  const ids = [props.value].flat().filter(Boolean);
  const known = useRecordNames({ chosen: field }, [{ chosen: ids }]);
  const options = new Map([
    ...ids.map((id): Option => [id, known.get(`chosen ${id}`) ?? id]),
    ...(data?.records ?? []).map((record): Option => [String(record.id), nameOfRecord(record, field, body)]),
  ]);
  return (
    <div className="steps">
      {(typed !== '' || data?.hasMore) && (
        <Input type="search" label={`Search for ${props.label}`} value={typed} onChange={setTyped} />
      )}
      <Choice {...props} options={[...options].sort(([, one], [, other]) => one.localeCompare(other))} />
    </div>
  );
}
