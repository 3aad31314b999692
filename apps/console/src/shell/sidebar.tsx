import type { ReactNode } from 'react';
import { token } from '../api/token';
import logo from '../logo.svg';
import { hrefTo, useRoute } from '../state/route';
import { useScope } from '../state/scope';
import { Icon } from '../ui/icon';
import { SignOut } from './sign-out';
import { ThemeSwitch } from './theme-switch';
import { sectionOf, SECTIONS } from './views';

export function Sidebar(): ReactNode {
  const { me, may } = useScope();
  const current = sectionOf(useRoute().path);
  return (
    <aside className="sidebar">
      <a className="brand" href={hrefTo(['catalog'])}>
        <img src={logo} alt="" width={26} height={26} /> Metaledger
      </a>
      <nav aria-label="Sections">
        {SECTIONS.filter(({ needs }) => may(needs)).map((section) => (
          <a key={section.id} href={hrefTo([section.id])} aria-current={section === current ? 'page' : undefined}>
            <Icon name={section.icon} /> {section.label}
          </a>
        ))}
      </nav>
      <div className="account">
        <div className="grow">
          <strong>{me.name}</strong>
          <p className="muted detail">{me.roles.join(', ')}</p>
        </div>
        <div className="row">
          <ThemeSwitch />
          {token.value !== null && <SignOut />}
        </div>
      </div>
    </aside>
  );
}
