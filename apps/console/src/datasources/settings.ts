import type { Json } from '../api/replies';
import { isJson, isSame, labelOf } from '../format';

/** What the form edits. */
export interface Settings {
  name: string;
  label: string;
  driver: string;
  schemaMode: string;
  config: Json;
  active: boolean;
  allowWrites: boolean;
  /** Joined by commas. */
  schemas: string;
  secret: string;
  removeSecret: boolean;
}

const externalOf = (body: Json): Json => (isJson(body.external) ? body.external : {});

export const hasSecret = (body: Json): boolean => externalOf(body).credentialsRef !== undefined;

export function settingsOf(body: Json): Settings {
  const text = (key: string, fallback: string): string => (typeof body[key] === 'string' ? body[key] : fallback);
  return {
    name: text('name', ''),
    label: labelOf(body.label) ?? '',
    driver: text('driver', 'sqlite'),
    schemaMode: text('schemaMode', 'managed'),
    config: isJson(body.config) ? body.config : {},
    active: body.active !== false,
    allowWrites: externalOf(body).allowWrites === true,
    schemas: [externalOf(body).allowedSchemas ?? []].flat().map(labelOf).join(', '),
    secret: '',
    removeSecret: false,
  };
}

/** A managed datasource may keep nothing of its `external` block but the reference to its secret. */
function externalFor({ schemaMode, allowWrites, schemas }: Settings, stored: Json): Json | null {
  const { credentialsRef, ...rest } = externalOf(stored);
  const listed = schemas.split(',').flatMap((schema) => schema.trim() || []);
  const allowedSchemas = listed.length > 0 ? listed : undefined;
  if (schemaMode !== 'managed')
    return { ...rest, credentialsRef, allowWrites: allowWrites || undefined, allowedSchemas };
  return credentialsRef === undefined ? null : { credentialsRef };
}

/** The keys to send, where null removes one. What the form does not show stays as it is stored. */
export function patchFor(settings: Settings, stored: Json): Json {
  const { name, label, driver, schemaMode, config, active, secret, removeSecret } = settings;
  const before = settingsOf(stored);
  return {
    name,
    label: label === before.label ? undefined : label || null,
    driver,
    config,
    schemaMode: schemaMode === before.schemaMode ? undefined : schemaMode,
    active: active === before.active ? undefined : active,
    external: externalFor(settings, stored),
    secret: removeSecret ? null : secret || undefined,
  };
}

/** The whole definition as it would be after the patch, for a test of the connection. */
export function definitionFor(settings: Settings, stored: Json): Json {
  const changes = Object.entries(patchFor(settings, stored)).filter(([, value]) => value !== undefined);
  const merged = { ...stored, ...Object.fromEntries(changes), name: settings.name || null } as Json;
  if (settings.removeSecret && isJson(merged.external))
    merged.external = { ...merged.external, credentialsRef: undefined };
  return Object.fromEntries(Object.entries(merged).filter(([, value]) => value !== null));
}

/** What was typed over one version, laid over a later one. */
export function carriedOver<Values extends object>(typed: Values, was: Values, is: Values): Values {
  const [mine, before, after] = [typed, was, is] as Json[] as [Json, Json, Json];
  const entries = Object.keys({ ...after, ...mine }).map((key) => {
    const [value, old, next] = [mine[key], before[key], after[key]];
    if (isJson(value) && isJson(old) && isJson(next)) return [key, carriedOver(value, old, next)];
    return [key, isSame(value, old) ? next : value];
  });
  return Object.fromEntries(entries) as Values;
}
