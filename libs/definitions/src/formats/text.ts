import { isUtf8 } from 'node:buffer';
import { Unreadable } from '../problem';
import { lineAt } from './document';

/** Text as editors save it: UTF-8 or UTF-16, with or without a byte-order mark. Any other encoding would be a guess. */
export function decodeText(bytes: Buffer): string {
  const [first, second] = bytes;
  const utf16 =
    (first === 0xff && second === 0xfe) || (first !== 0 && second === 0)
      ? 'utf-16le'
      : (first === 0xfe && second === 0xff) || (first === 0 && second)
        ? 'utf-16be'
        : undefined;
  if (utf16) {
    try {
      return new TextDecoder(utf16, { fatal: true }).decode(bytes);
    } catch {
      throw new Unreadable('The text starts as UTF-16, but is not. Save it as UTF-8.');
    }
  }
  const text = bytes.toString();
  if (!isUtf8(bytes))
    throw new Unreadable(
      'The text is neither UTF-8 nor UTF-16. Save it as UTF-8.',
      lineAt(text, text.indexOf('\ufffd')),
    );
  return text.startsWith('\ufeff') ? text.replace(/^\ufeff+/, '') : text;
}
