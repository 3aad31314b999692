import type { ReactNode } from 'react';
import { useStore } from '../api/store';
import { chooseTheme, theme } from '../state/theme';

export function ThemeSwitch(): ReactNode {
  return (
    <select
      className="small"
      aria-label="Theme"
      value={useStore(theme)}
      onChange={({ target }) => chooseTheme(target.value)}
    >
      <option value="system">System</option>
      <option value="light">Light</option>
      <option value="dark">Dark</option>
    </select>
  );
}
