import { Store } from './store';

const KEY = 'metaledger.token';

/** Kept for this tab alone. */
export const token = new Store(sessionStorage.getItem(KEY));

token.subscribe(() => {
  if (token.value === null) sessionStorage.removeItem(KEY);
  else sessionStorage.setItem(KEY, token.value);
});

/** Set when the server stops accepting the credential in use. */
export const rejected = new Store(false);
