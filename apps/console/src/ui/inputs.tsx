import { type ComponentProps, type ReactNode, type SyntheticEvent, useId } from 'react';
import type { Option } from '../state/names';
import { usePackages } from '../state/lookups';

interface Labelled {
  label: string;
  hint?: string;
  /** What is wrong with the value. */
  faults?: readonly string[];
  value: string;
  onChange: (value: string) => void;
}

type Described = Pick<ComponentProps<'input'>, 'id' | 'aria-describedby' | 'aria-invalid'>;

function Field({
  label,
  hint,
  faults = [],
  children,
}: Omit<Labelled, 'value' | 'onChange'> & { children: (described: Described) => ReactNode }): ReactNode {
  const id = useId();
  const notes = [...faults.map((_, index) => `${id}-${index}`), ...(hint ? [`${id}-hint`] : [])];
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {children({
        id,
        'aria-describedby': notes.join(' ') || undefined,
        'aria-invalid': faults.length > 0 || undefined,
      })}
      {faults.map((fault, index) => (
        <small key={index} id={`${id}-${index}`} className="fault">
          {fault}
        </small>
      ))}
      {hint && <small id={`${id}-hint`}>{hint}</small>}
    </div>
  );
}

export function Input({
  label,
  hint,
  faults,
  onChange,
  ...input
}: Labelled & Omit<ComponentProps<'input'>, keyof Labelled>): ReactNode {
  return (
    <Field {...{ label, hint, faults }}>
      {(described) => (
        <input
          {...described}
          autoComplete="off"
          spellCheck={false}
          onChange={({ target }) => onChange(target.value)}
          {...input}
        />
      )}
    </Field>
  );
}

export function TextArea({
  label,
  hint,
  faults,
  onChange,
  ...area
}: Labelled & Omit<ComponentProps<'textarea'>, keyof Labelled>): ReactNode {
  return (
    <Field {...{ label, hint, faults }}>
      {(described) => <textarea {...described} rows={3} onChange={({ target }) => onChange(target.value)} {...area} />}
    </Field>
  );
}

/** A text to take away, such as a key. It is selected as soon as it has the focus. */
export function CopyField({ label, hint, value }: Pick<Labelled, 'label' | 'hint' | 'value'>): ReactNode {
  return (
    <TextArea
      {...{ label, hint, value }}
      className="mono"
      readOnly
      onChange={() => undefined}
      onFocus={({ target }) => target.select()}
    />
  );
}

/** A value that the options lack is still shown, because it may come from a link. */
export function Select({ value, onChange, options, ...about }: Labelled & { options: Option[] }): ReactNode {
  const all: Option[] = options.some(([known]) => known === value) ? options : [...options, [value, value]];
  return (
    <Field {...about}>
      {(described) => (
        <select {...described} value={value} onChange={({ target }) => onChange(target.value)}>
          {all.map(([option, text]) => (
            <option key={option} value={option}>
              {text}
            </option>
          ))}
        </select>
      )}
    </Field>
  );
}

/** Any of some values, each with a box to tick. */
export function Checkboxes({
  label,
  options,
  chosen,
  onChange,
}: {
  label: string;
  options: Option[];
  chosen: readonly string[];
  onChange: (chosen: string[]) => void;
}): ReactNode {
  const unknown = chosen.filter((value) => !options.some(([known]) => known === value));
  return (
    <fieldset className="choices">
      <legend>{label}</legend>
      {[...options, ...unknown.map((value): Option => [value, value])].map(([value, text]) => (
        <Checkbox
          key={value}
          label={text}
          checked={chosen.includes(value)}
          onChange={(isOn) => onChange(isOn ? [...chosen, value] : chosen.filter((one) => one !== value))}
        />
      ))}
    </fieldset>
  );
}

export function Checkbox({
  label,
  checked,
  onChange,
}: {
  label: string;
  checked: boolean;
  onChange: (checked: boolean) => void;
}): ReactNode {
  return (
    <label className="checkbox">
      <input type="checkbox" checked={checked} onChange={({ target }) => onChange(target.checked)} />
      {label}
    </label>
  );
}

export function Form({
  onSubmit,
  className = 'stack',
  children,
}: {
  onSubmit: () => void;
  className?: string;
  children: ReactNode;
}): ReactNode {
  const submit = (event: SyntheticEvent): void => {
    event.preventDefault();
    onSubmit();
  };
  return (
    <form className={className} onSubmit={submit}>
      {children}
    </form>
  );
}

/** An item that is in a package can move to another, but cannot leave them all. */
export function PackageSelect({
  hasOne = false,
  ...props
}: Pick<Labelled, 'value' | 'onChange'> & { hasOne?: boolean }): ReactNode {
  const options = usePackages()
    .filter(({ writable, enabled }) => writable && enabled)
    .map(({ manifest: { id, name } }): Option => [id, name]);
  return <Select label="Package" options={hasOne ? options : [['', 'None'], ...options]} {...props} />;
}
