import { Store } from '../api/store';

const KEY = 'metaledger.theme';
const SYSTEM_IS_DARK = matchMedia('(prefers-color-scheme: dark)');

export const theme = new Store(localStorage.getItem(KEY) ?? 'system');

/** For what is painted by a script, and cannot follow the style sheet by itself. */
export const isDark = new Store(false);

function apply(): void {
  document.documentElement.dataset.theme = theme.value;
  isDark.set(theme.value === 'system' ? SYSTEM_IS_DARK.matches : theme.value === 'dark');
}

export function chooseTheme(chosen: string): void {
  localStorage.setItem(KEY, chosen);
  theme.set(chosen);
  apply();
}

SYSTEM_IS_DARK.addEventListener('change', apply);
apply();
