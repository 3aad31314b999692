import { type ReactNode, useState } from 'react';
import { type At, setAt, type TextEdit } from '../code/text-edits';
import { isJson, objectIn, textIn } from '../format';
import { inBrief } from '../ui/in-brief';
import { useNames, type Option } from '../state/names';
import { Checkbox, Checkboxes, Input, Select, TextArea } from '../ui/inputs';
import { useForm, usePlace } from './document';

export interface ControlProps {
  at: At;
  label: string;
  hint?: string;
}

/** Marks a control with its place, so that a finding can lead to it. */
export function Placed({ at, isWide, children }: { at: At; isWide?: boolean; children: ReactNode }): ReactNode {
  return (
    <div data-path={at.join('.')} className={isWide ? 'wide' : undefined}>
      {children}
    </div>
  );
}

export function Faults({ faults }: { faults: readonly string[] }): ReactNode {
  return faults.map((fault, index) => (
    <p key={index} className="fault">
      {fault}
    </p>
  ));
}

/** Stands in for a control whose value has a form that it would spoil. */
export function OnlyInJson({ at, label }: ControlProps): ReactNode {
  const { value, faults } = usePlace(at);
  return (
    <Placed at={at}>
      <Input
        label={label}
        hint="Change this one in the JSON."
        faults={faults}
        readOnly
        value={inBrief(value)}
        onChange={() => undefined}
      />
    </Placed>
  );
}

/** A label may be a map of languages, and an expression may name its dialect. The text is then one of their keys. */
export function useTextPlace(at: At): { place: At; text?: string } {
  const { value } = usePlace(at);
  const key = isJson(value) ? (['source', 'en'].find((one) => one in value) ?? Object.keys(value)[0]) : undefined;
  return key === undefined
    ? { place: at, text: textIn(value ?? '') }
    : { place: [...at, key], text: textIn(objectIn(value)[key]) };
}

export function TextControl({ at, isLong, ...about }: ControlProps & { isLong?: boolean }): ReactNode {
  const { edit } = useForm();
  const { faults, set } = usePlace(at);
  const { place, text } = useTextPlace(at);
  if (text === undefined) return <OnlyInJson at={at} {...about} />;
  const Control = isLong ? TextArea : Input;
  return (
    <Placed at={at} isWide={isLong}>
      <Control
        {...about}
        faults={faults}
        value={text}
        onChange={(typed) => (place === at ? set(typed) : edit(setAt(place, typed)))}
      />
    </Placed>
  );
}

export function NumberControl({ at, ...about }: ControlProps): ReactNode {
  const { value, faults, set } = usePlace(at);
  // "1." is no number yet, and must not be tidied under the user's fingers.
  const [typed, setTyped] = useState<string>();
  if (value !== undefined && typeof value !== 'number') return <OnlyInJson at={at} {...about} />;
  const change = (text: string): void => {
    setTyped(text);
    set(text === '' ? text : Number(text));
  };
  return (
    <Placed at={at}>
      <Input
        {...about}
        type="number"
        step="any"
        faults={faults}
        value={typed ?? String(value ?? '')}
        onChange={change}
        onBlur={() => setTyped(undefined)}
      />
    </Placed>
  );
}

/** `usual` is what holds when the key is left out. */
export function FlagControl({ at, label, usual = false }: ControlProps & { usual?: boolean }): ReactNode {
  const { value = usual, faults, set } = usePlace(at);
  return (
    <Placed at={at}>
      <Checkbox label={label} checked={Boolean(value)} onChange={(isOn) => set(isOn === usual ? undefined : isOn)} />
      <Faults faults={faults} />
    </Placed>
  );
}

interface ChoiceProps extends ControlProps {
  options: Option[];
  /** The words for no choice. */
  none?: string;
  /** What else changes with it. */
  also?: (chosen: string) => TextEdit[];
}

export function ChoiceControl({ at, options, none = 'Choose…', also, ...about }: ChoiceProps): ReactNode {
  const { edit } = useForm();
  const { value, faults } = usePlace(at);
  const text = textIn(value ?? '');
  if (text === undefined) return <OnlyInJson at={at} {...about} />;
  const choose = (chosen: string): void => edit(setAt(at, chosen || undefined), ...(also?.(chosen) ?? []));
  return (
    <Placed at={at}>
      <Select {...about} faults={faults} options={[['', none], ...options]} value={text} onChange={choose} />
    </Placed>
  );
}

/** Some of the options, in the order in which they are ticked. */
export function SeveralControl({ at, label, options }: ControlProps & { options: Option[] }): ReactNode {
  const { value = [], faults, set } = usePlace(at);
  if (!Array.isArray(value) || !value.every((one) => typeof one === 'string'))
    return <OnlyInJson at={at} label={label} />;
  return (
    <Placed at={at} isWide>
      <Checkboxes label={label} options={options} chosen={value} onChange={set} />
      <Faults faults={faults} />
    </Placed>
  );
}

export function ItemControl({ type, ...props }: Omit<ChoiceProps, 'options'> & { type: string }): ReactNode {
  return <ChoiceControl {...props} options={useNames(type)} />;
}

interface NameProps extends Omit<ControlProps, 'at'> {
  name: string;
  taken: readonly string[];
  onRename: (to: string) => void;
}

/** A name takes effect when its box is left, since each step on the way would be a rename of its own. */
export function NameInput({ name, taken, onRename, ...about }: NameProps): ReactNode {
  const [typed, setTyped] = useState<string>();
  const fault = typed === undefined || typed === name ? undefined : faultOfName(typed, taken);
  const commit = (): void => {
    if (typed === undefined || fault !== undefined) return;
    if (typed !== name) onRename(typed);
    setTyped(undefined);
  };
  const faults = fault === undefined ? [] : [`${fault} It is still called ${name}.`];
  return (
    <Input
      {...about}
      className="mono"
      faults={faults}
      value={typed ?? name}
      onChange={setTyped}
      onBlur={commit}
      onKeyDown={({ key }) => key === 'Enter' && commit()}
    />
  );
}

function faultOfName(name: string, taken: readonly string[]): string | undefined {
  if (!/^[a-z_][a-z0-9_]*$/.test(name)) return 'Use small letters, digits and _, and start with a letter.';
  return taken.includes(name) ? 'Another has that name.' : undefined;
}

/** Letters that are no plain one with an accent. */
const SPELLINGS: Partial<Record<string, string>> = { ß: 'ss', æ: 'ae', œ: 'oe', ø: 'o', ł: 'l', đ: 'd' };

/** A name that is free, made from what people call the thing. */
export function freeName(label: string, taken: readonly string[], fallback: string): string {
  const letters = label
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .toLowerCase()
    .replace(/[ßæœøłđ]/g, (letter) => SPELLINGS[letter] ?? letter)
    .match(/[a-z0-9]+/g)
    ?.join('_');
  const stem = (
    letters === undefined || /^\d/.test(letters) ? [fallback, letters].filter(Boolean).join('_') : letters
  ).slice(0, 60);
  let name = stem;
  for (let count = 2; taken.includes(name); count++) name = `${stem}_${count}`;
  return name;
}
