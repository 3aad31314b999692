import type { ReactNode } from 'react';
import { Store, useStore } from '../api/store';

const KEY = 'metaledger.theme';

const theme = new Store(localStorage.getItem(KEY) ?? 'system');
document.documentElement.dataset.theme = theme.value;

function choose(chosen: string): void {
  localStorage.setItem(KEY, chosen);
  document.documentElement.dataset.theme = chosen;
  theme.set(chosen);
}

export function ThemeSwitch(): ReactNode {
  return (
    <select
      className="small"
      aria-label="Theme"
      value={useStore(theme)}
      onChange={({ target }) => choose(target.value)}
    >
      <option value="system">System</option>
      <option value="light">Light</option>
      <option value="dark">Dark</option>
    </select>
  );
}
