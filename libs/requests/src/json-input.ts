import { asJson, assertExactNumbers, Unreadable } from '@metaledger/definitions';
import { parseExact } from '@metaledger/json';
import { Refusal } from '@metaledger/model';
import { assertParsingFits, decodeText, NotText } from '@metaledger/platform';

function readable<Value>(read: () => Value): Value {
  try {
    return read();
  } catch (error) {
    throw error instanceof Unreadable || error instanceof NotText
      ? new Refusal('INVALID_REQUEST', `The body cannot be read. ${error.message}`)
      : error;
  }
}

export const textOf = (bytes: Buffer): string => readable(() => decodeText(bytes));

export function parseJson(bytes: Buffer, offset = 0, parse: (text: string) => unknown = JSON.parse): unknown {
  assertParsingFits(bytes);
  const text = textOf(bytes);
  readable(() => assertExactNumbers(text));
  try {
    return parse(text);
  } catch (error) {
    // The parser's own message quotes the text, which may hold a credential.
    const position = /at position (\d+)/.exec((error as Error).message)?.[1];
    const where =
      text.trim() === ''
        ? ': it is empty'
        : position === undefined
          ? ''
          : ` near position ${Number(position) + offset}`;
    throw new Refusal('INVALID_REQUEST', `The body is not valid JSON${where}.`);
  }
}

/** A body as a value that nobody else holds: parsed from bytes, or copied from a host's object. */
export const ownJson = (input: unknown): unknown =>
  Buffer.isBuffer(input) ? parseJson(input) : readable(() => asJson(input));

/** The same for records, in which a long decimal keeps its digits. */
export const ownExactJson = (input: unknown): unknown =>
  Buffer.isBuffer(input) ? parseJson(input, 0, parseExact) : ownJson(input);
