const setting = (name: string): string =>
  document.querySelector<HTMLMetaElement>(`meta[name="${name}"]`)?.content ?? '';

/** The server writes both into the page as it serves it. */
export const API_BASE = setting('api-base');
export const CSP_NONCE = setting('csp-nonce');
