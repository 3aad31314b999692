import { type ReactNode, useEffect, useId, useRef, useState } from 'react';
import type { Json } from '../api/replies';
import { type At, moveEntry, setAt, type TextEdit, valueAt } from '../code/text-edits';
import { objectIn } from '../format';
import { Icon } from '../ui/icon';
import type { Option } from '../state/names';
import { Input, Select } from '../ui/inputs';
import { Faults } from './controls';
import { isWithin, useForm } from './document';

/** One entry of a list or of a map. In a list, its key is its place. */
export interface Part {
  at: At;
  key: string;
  value: Json;
  /** The entry as it is, which need not be an object. */
  raw: unknown;
}

interface Props {
  at: At;
  title: string;
  /** What one entry is called, such as "field". */
  noun: string;
  titleOf: (part: Part) => string;
  detailOf?: (part: Part) => ReactNode;
  /** The edits that add an entry. It is asked for by its label, unless `choices` are given. */
  add: (label: string) => TextEdit[];
  choices?: Option[];
  /** Why an entry cannot be changed here. */
  lockOf?: (part: Part) => string | undefined;
  children: (part: Part) => ReactNode;
}

export function partsAt(body: Json, at: At): Part[] {
  const container = valueAt(body, at);
  const entries = typeof container === 'object' && container !== null ? Object.entries(container as Json) : [];
  return entries.map(([key, raw]) => ({
    at: [...at, Array.isArray(container) ? Number(key) : key],
    key,
    value: objectIn(raw),
    raw,
  }));
}

/** Entries that can be added, ordered and removed. One is open at a time, so that hundreds stay quick. */
export function PartList({ at, title, noun, titleOf, detailOf, add, choices, lockOf, children }: Props): ReactNode {
  const { body, findings, wanted, edit } = useForm();
  const parts = partsAt(body, at);
  const [open, setOpen] = useState<number>();
  const [seen, setSeen] = useState<typeof wanted>();
  const [focus, setFocus] = useState<{ selector: string }>();
  const section = useRef<HTMLElement>(null);
  const headingId = useId();
  if (wanted !== seen) {
    setSeen(wanted);
    const index = parts.findIndex((part) => wanted && isWithin(wanted.path, part.at));
    if (index >= 0) setOpen(index);
  }
  useEffect(() => {
    if (focus) section.current?.querySelector<HTMLElement>(focus.selector)?.focus();
  }, [focus]);

  const row = (index: number): string => `:scope > ol > li:nth-child(${index + 1})`;
  const move = (from: number, way: 'up' | 'down'): void => {
    const to = way === 'up' ? from - 1 : from + 1;
    if (!parts[to]) return;
    edit(moveEntry(at, from, to));
    setOpen(open === from ? to : open === to ? from : open);
    setFocus({ selector: `${row(to)} > .part-head [data-way=${way}]` });
  };
  const remove = (index: number, part: Part): void => {
    edit(setAt(part.at, undefined));
    setOpen(open === undefined || open === index ? undefined : open - Number(open > index));
    setFocus({ selector: ':scope > .adder :is(input, select)' });
  };
  const append = (label: string): void => {
    edit(...add(label));
    setOpen(parts.length);
    setFocus({ selector: `${row(parts.length)} > .part-head .part-title` });
  };
  const messagesAt = (matches: (path: string) => boolean): string[] =>
    findings.filter(({ path }) => matches(path)).map(({ message }) => message);

  return (
    <section ref={section} className="parts wide" aria-labelledby={headingId} data-path={at.join('.')}>
      <h3 id={headingId}>{title}</h3>
      <Faults faults={messagesAt((path) => path === at.join('.'))} />
      <ol>
        {parts.map((part, index) => {
          const [name, lock, isOpen] = [titleOf(part), lockOf?.(part), open === index];
          return (
            <li key={index} data-path={part.at.join('.')}>
              <div className="part-head">
                <button
                  type="button"
                  className="part-title"
                  aria-expanded={isOpen}
                  onClick={() => setOpen(isOpen ? undefined : index)}
                >
                  <Icon name={isOpen ? 'down' : 'right'} /> <strong>{name}</strong>{' '}
                  <span className="muted detail">{detailOf?.(part)}</span>
                </button>
                {lock === undefined && (
                  <>
                    {(['up', 'down'] as const).map((way) => (
                      <button
                        key={way}
                        type="button"
                        className="small"
                        data-way={way}
                        aria-label={`Move ${name} ${way}`}
                        aria-disabled={!parts[way === 'up' ? index - 1 : index + 1]}
                        onClick={() => move(index, way)}
                      >
                        <Icon name={way} />
                      </button>
                    ))}
                    <button
                      type="button"
                      className="small"
                      aria-label={`Remove ${name}`}
                      onClick={() => remove(index, part)}
                    >
                      <Icon name="close" />
                    </button>
                  </>
                )}
              </div>
              <Faults
                faults={messagesAt((path) => (isOpen && !lock ? path === part.at.join('.') : isWithin(path, part.at)))}
              />
              {isOpen &&
                (lock === undefined ? (
                  <div className="form-grid">{children(part)}</div>
                ) : (
                  <p className="muted">{lock}</p>
                ))}
            </li>
          );
        })}
      </ol>
      <Adder noun={noun} choices={choices} onAdd={append} />
    </section>
  );
}

export function Adder({
  noun,
  choices,
  onAdd,
}: Pick<Props, 'noun' | 'choices'> & { onAdd: (label: string) => void }): ReactNode {
  const [label, setLabel] = useState('');
  const add = (): void => {
    if (label.trim() === '') return;
    onAdd(label.trim());
    setLabel('');
  };
  const about = { label: `New ${noun}`, value: label, onChange: setLabel };
  return (
    <div className="filters adder">
      {choices ? (
        <Select {...about} options={[['', 'Choose…'], ...choices]} />
      ) : (
        <Input
          {...about}
          placeholder="Its label"
          onKeyDown={(event) => {
            if (event.key !== 'Enter') return;
            // The focus moves to a button, which the same key would then press.
            event.preventDefault();
            add();
          }}
        />
      )}
      <button type="button" disabled={label.trim() === ''} onClick={add}>
        Add the {noun}
      </button>
    </div>
  );
}
