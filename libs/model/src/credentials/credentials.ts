import { dotted, isObject, type JsonObject, without } from '@metaledger/json';

const ENDINGS =
  'password|passwd|pwd|passphrase|secret|token|(?:api|access|secret|private|scram_client|scram_server)[-_ .]?key|(?<![a-z])pass';
const CREDENTIAL_KEY = new RegExp(`(?:${ENDINGS})$|^(?:credentials?|authorization)$`, 'i');
/** A closing quote is optional, so that a text with none is read once and not once for each key. */
const CREDENTIAL_PARAMETER = new RegExp(
  `(^|[?&;\\s])[\\w.-]{0,40}(?:${ENDINGS})\\s*=\\s*(?:'[^']*'?|"[^"]*"?|\\{[^}]*\\}?|[^&;\\s]+)`,
  'gi',
);
/** `scheme://user:`, or the `user:` that starts an address with no scheme. */
const BEFORE_PASSWORD = /\/\/(?!\[)[^/:?#]*:|^(?!mailto:|jdbc:)[\w.-]+:(?!\/\/)/g;
/** Prose may speak of `token=…`, and hold a URL and then an e-mail address. It is searched a word at a time. */
const PROSE_KEYS = new Set(['label', 'description']);

export function isCredential(key: string, parentKey: string, value: unknown): boolean {
  if (value === null || value === '' || typeof value === 'boolean') return false;
  return (
    CREDENTIAL_KEY.test(key) || /[a-z]Pass$/.test(key) || (/^(ssl|tls)$/i.test(parentKey) && /^(key|pfx)$/i.test(key))
  );
}

/** People paste passwords unescaped, so one runs to the last `@`, whatever it holds. */
function withoutUserPassword(text: string): string {
  const end = text.lastIndexOf('@');
  const query = text.search(/[?#]/);
  for (const { index, 0: before } of end < 0 ? [] : text.slice(0, end).matchAll(BEFORE_PASSWORD)) {
    const start = index + before.length;
    const isPortThenQuery = query >= 0 && query < end && /^\d{1,5}[/?#]/.test(text.slice(start, start + 6));
    if (start < end && !isPortThenQuery) return text.slice(0, start - 1) + text.slice(end);
  }
  return text;
}

const withoutPassword = (text: string): string => withoutUserPassword(text).replace(CREDENTIAL_PARAMETER, '$1');

const proseWithoutPassword = (text: string): string =>
  text.replace(/\S+/g, (word) => (word.includes('//') ? withoutPassword(word) : word));

/** A datasource body with every credential dropped, and the paths at which they stood. */
export function dropCredentials(body: JsonObject): { body: JsonObject; paths: string[] } {
  const paths: string[] = [];
  const clean = (value: unknown, path: string, key: string): unknown => {
    if (typeof value === 'string') {
      const cleaned = PROSE_KEYS.has(path) ? proseWithoutPassword(value) : withoutPassword(value);
      if (cleaned !== value) paths.push(path);
      return cleaned;
    }
    if (Array.isArray(value)) return value.map((item, at) => clean(item, dotted(path, at), key));
    if (!isObject(value)) return value;
    const kept: [string, unknown][] = [];
    for (const [childKey, child] of Object.entries(value)) {
      if (isCredential(childKey, key, child)) paths.push(dotted(path, childKey));
      else kept.push([childKey, clean(child, dotted(path, childKey), childKey)]);
    }
    return Object.fromEntries(kept);
  };
  return { body: clean(body, '', '') as JsonObject, paths };
}

export function sealedReferenceOf(body: JsonObject | undefined): string | undefined {
  const reference = isObject(body?.external) ? body.external.credentialsRef : undefined;
  return typeof reference === 'string' && reference.startsWith('sealed:') ? reference : undefined;
}

export function withCredentialsRef(body: JsonObject, credentialsRef: string | undefined): JsonObject {
  const external = body.external ?? {};
  if (!isObject(external)) return body;
  if (credentialsRef !== undefined) return { ...body, external: { ...external, credentialsRef } };
  return body.external === undefined ? body : { ...body, external: without(external, ['credentialsRef']) };
}
