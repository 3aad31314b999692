import { type ReactNode, useEffect } from 'react';

interface PageProps {
  title: string;
  /** The view that this one lies under. */
  parent?: { label: string; href: string };
  badges?: ReactNode;
  lead?: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}

export function Page({ title, parent, badges, lead, actions, children }: PageProps): ReactNode {
  useEffect(() => {
    document.title = `${title} · Metaledger`;
  }, [title]);
  return (
    <div className="stack">
      <header className="page-head">
        <div>
          {parent && (
            <a className="parent" href={parent.href}>
              <span aria-hidden="true">←</span> {parent.label}
            </a>
          )}
          <div className="row">
            <h1>{title}</h1>
            {badges}
          </div>
          {lead && <div className="lead">{lead}</div>}
        </div>
        <div className="row">{actions}</div>
      </header>
      {children}
    </div>
  );
}

export function Card({
  title,
  aside,
  children,
}: {
  title?: ReactNode;
  aside?: ReactNode;
  children: ReactNode;
}): ReactNode {
  return (
    <section className="card">
      {title && (
        <header className="card-head">
          <h2>{title}</h2>
          <div className="row">{aside}</div>
        </header>
      )}
      {children}
    </section>
  );
}

export function Tabs({
  label,
  tabs,
}: {
  label: string;
  tabs: { label: string; href: string; current: boolean }[];
}): ReactNode {
  return (
    <nav className="tabs" aria-label={label}>
      {tabs.map((tab) => (
        <a key={tab.label} href={tab.href} aria-current={tab.current ? 'page' : undefined}>
          {tab.label}
        </a>
      ))}
    </nav>
  );
}

/** Focusable, so that a keyboard can scroll a table that is wider than the screen. */
export function Table({
  label,
  columns,
  children,
}: {
  label: string;
  columns: string[];
  children: ReactNode;
}): ReactNode {
  return (
    <div className="scroller" role="group" aria-label={label} tabIndex={0}>
      <table>
        <thead>
          <tr>
            {columns.map((column, index) => (
              <th key={index} scope="col">
                {column}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>{children}</tbody>
      </table>
    </div>
  );
}

/** Terms with an empty value are left out. */
export function Facts({ facts }: { facts: [string, ReactNode][] }): ReactNode {
  return (
    <dl className="facts">
      {facts
        .filter(([, value]) => Boolean(value))
        .map(([term, value]) => (
          <div key={term}>
            <dt>{term}</dt>
            <dd>{value}</dd>
          </div>
        ))}
    </dl>
  );
}

export function Toggle({
  label,
  open,
  onToggle,
}: {
  label: string;
  open: boolean;
  onToggle: (open: boolean) => void;
}): ReactNode {
  return (
    <button type="button" className="small" aria-expanded={open} onClick={() => onToggle(!open)}>
      {label}
    </button>
  );
}
