import type { FieldType, ValueFlaw } from './field-values';

export const isEmailAddress = (text: string): boolean =>
  text.length <= 320 && /^[^\s@]+@[^\s@.]+(\.[^\s@.]+)+$/.test(text);

export const isUrl = (text: string): boolean =>
  !/\s/.test(text) && /^([a-z][a-z\d+.-]*:\/\/|(mailto|tel|data|urn):)/i.test(text) && URL.canParse(text);

/** Why a text is not the address that a field of this type holds. An empty text is no value, so it passes. */
export function addressFlaw(type: FieldType, text: string): ValueFlaw | undefined {
  if (text === '') return undefined;
  if (type === 'email' && !isEmailAddress(text)) return { code: 'invalid_email', message: 'must be an e-mail address' };
  return type === 'url' && !isUrl(text) ? { code: 'invalid_url', message: 'must be a URL' } : undefined;
}
