import { type ReactNode, useState } from 'react';
import type { Json } from '../api/replies';
import { setAt } from '../code/text-edits';
import { isJson, labelOf, objectIn, objectsIn, textIn } from '../format';
import { fieldsOf, optionsOfMap, targetOf, useBody, type Option } from '../state/names';
import { Select } from '../ui/inputs';
import { type ControlProps, OnlyInJson, Placed, TextControl, useTextPlace } from './controls';
import { useForm, usePlace } from './document';

/** An object's fields. For the one that is being edited, they are those of the text. */
export function useFields(object: string | undefined): Json {
  const { body } = useForm();
  const isEdited = isJson(body.fields) && body.extend === undefined && body.name === object;
  const served = useBody('object', isEdited ? undefined : object);
  return isEdited || (object !== undefined && body.extend === object)
    ? { ...fieldsOf(served), ...fieldsOf(body) }
    : fieldsOf(served);
}

interface PathProps {
  label: string;
  object: string | undefined;
  path: string;
  faults?: string[];
  /** Whether it may go on through a lookup. */
  isDeep?: boolean;
  none?: string;
  onChange: (path: string) => void;
}

/** Picks a field, and after a lookup a field of its target. */
export function PathSelect({ label, object, path, faults, isDeep, none = 'Choose…', onChange }: PathProps): ReactNode {
  const fields = useFields(object);
  const [first = '', ...rest] = isDeep ? path.split('.') : [path];
  const target = isDeep ? targetOf(fields[first]) : undefined;
  return (
    <div className="steps">
      <Select
        label={label}
        faults={faults}
        options={[['', none], ...optionsOfMap(fields)]}
        value={target ? first : path}
        onChange={onChange}
      />
      {target !== undefined && (
        <PathSelect
          label={`Field of ${first}`}
          none="The record itself"
          isDeep
          object={target}
          path={rest.join('.')}
          onChange={(inner) => onChange(inner ? `${first}.${inner}` : first)}
        />
      )}
    </div>
  );
}

export function FieldControl({
  at,
  ...props
}: ControlProps & Pick<PathProps, 'object' | 'isDeep' | 'none'>): ReactNode {
  const { value, faults, set } = usePlace(at);
  const path = textIn(value ?? '');
  if (path === undefined) return <OnlyInJson at={at} label={props.label} />;
  return (
    <Placed at={at}>
      <PathSelect {...props} path={path} faults={faults} onChange={set} />
    </Placed>
  );
}

/** `prefix` is what comes before a field's name in this kind of expression. */
export function ExpressionControl({
  object,
  prefix = 'record.',
  ...props
}: ControlProps & { object: string | undefined; prefix?: string }): ReactNode {
  const { edit } = useForm();
  const { place, text } = useTextPlace(props.at);
  const [path, setPath] = useState('');
  const insert = (): void => {
    edit(setAt(place, `${text?.replace(/\S$/, '$& ') ?? ''}${prefix}${path}`));
    setPath('');
  };
  return (
    <div className="wide expression">
      <TextControl {...props} isLong />
      {text !== undefined && (
        <div className="filters">
          <PathSelect label="A field to insert" isDeep object={object} path={path} onChange={setPath} />
          <button type="button" disabled={path === ''} onClick={insert}>
            Insert
          </button>
        </div>
      )}
    </div>
  );
}

/** The part of a filter that says "this field has that option". The rest of it stays as it is. */
export function OptionFilterControl({ at, label, object }: ControlProps & { object: string | undefined }): ReactNode {
  const { edit } = useForm();
  const { value = {}, faults } = usePlace(at);
  const choosable = Object.entries(useFields(object)).filter(
    ([, field]) => objectsIn(objectIn(field).options).length > 0,
  );
  const isShown = ([name, wanted]: [string, unknown]): boolean =>
    typeof wanted === 'string' && choosable.some(([one]) => one === name);
  if (!isJson(value) || !Object.entries(value).every(isShown)) return <OnlyInJson at={at} label={label} />;
  return choosable.map(([name, field], index) => {
    const isLast = Object.keys(value).every((key) => key === name);
    const choose = (chosen: string): void =>
      edit(chosen === '' && isLast ? setAt(at, undefined) : setAt([...at, name], chosen || undefined));
    const options = objectsIn(objectIn(field).options).map((option): Option => [
      String(option.value),
      labelOf(option.label) ?? String(option.value),
    ]);
    return (
      <Placed key={name} at={at}>
        <Select
          label={`${label}: ${labelOf(objectIn(field).label) ?? name}`}
          faults={index === 0 ? faults : []}
          options={[['', 'Any'], ...options]}
          value={textIn(value[name]) ?? ''}
          onChange={choose}
        />
      </Placed>
    );
  });
}
