import { type ComponentProps, type ReactNode, type SyntheticEvent, useId } from 'react';
import { usePackages } from '../state/lookups';

interface Labelled {
  label: string;
  hint?: string;
  value: string;
  onChange: (value: string) => void;
}

export type Option = [value: string, label: string];

function Field({
  id,
  label,
  hint,
  children,
}: {
  id: string;
  label: string;
  hint?: string;
  children: ReactNode;
}): ReactNode {
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {children}
      {hint && <small id={`${id}-hint`}>{hint}</small>}
    </div>
  );
}

export function Input({
  label,
  hint,
  onChange,
  ...input
}: Labelled & Omit<ComponentProps<'input'>, keyof Labelled>): ReactNode {
  const id = useId();
  return (
    <Field id={id} label={label} hint={hint}>
      <input
        id={id}
        autoComplete="off"
        spellCheck={false}
        aria-describedby={hint && `${id}-hint`}
        onChange={({ target }) => onChange(target.value)}
        {...input}
      />
    </Field>
  );
}

export function TextArea({ label, hint, value, onChange }: Labelled): ReactNode {
  const id = useId();
  return (
    <Field id={id} label={label} hint={hint}>
      <textarea id={id} rows={3} maxLength={4000} value={value} onChange={({ target }) => onChange(target.value)} />
    </Field>
  );
}

/** A value that the options lack is still shown, because it may come from a link. */
export function Select({ label, hint, value, onChange, options }: Labelled & { options: Option[] }): ReactNode {
  const id = useId();
  const all: Option[] = options.some(([known]) => known === value) ? options : [...options, [value, value]];
  return (
    <Field id={id} label={label} hint={hint}>
      <select
        id={id}
        value={value}
        aria-describedby={hint && `${id}-hint`}
        onChange={({ target }) => onChange(target.value)}
      >
        {all.map(([option, text]) => (
          <option key={option} value={option}>
            {text}
          </option>
        ))}
      </select>
    </Field>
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

export function PackageSelect(props: Pick<Labelled, 'value' | 'onChange'>): ReactNode {
  const options = usePackages()
    .filter(({ writable, enabled }) => writable && enabled)
    .map(({ manifest: { id, name } }): Option => [id, name]);
  return <Select label="Package" options={[['', 'None'], ...options]} {...props} />;
}
