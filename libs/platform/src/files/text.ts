/** Bytes that are not text in an encoding that we read. */
export class NotText extends Error {
  constructor() {
    super('The text is neither UTF-8 nor UTF-16 with a byte-order mark. Save it as UTF-8.');
  }
}

const ENCODING_BY_MARK: Record<string, string> = { fffe: 'utf-16le', feff: 'utf-16be' };

/** Decodes one text, whole or in chunks. The byte-order mark at its `start` names the encoding. */
function decoderFor(
  start: Buffer,
  utf8 = new TextDecoder('utf-8', { fatal: true }),
): (bytes?: Buffer, hasMore?: boolean) => string {
  const encoding = ENCODING_BY_MARK[start.toString('hex', 0, 2)];
  const decoder = encoding === undefined ? utf8 : new TextDecoder(encoding, { fatal: true });
  return (bytes, hasMore = false) => {
    let text;
    try {
      text = decoder.decode(bytes, { stream: hasMore });
    } catch {
      throw new NotText();
    }
    // UTF-16 with no mark is valid UTF-8, in which every other character is a NUL.
    if (bytes === start && text.slice(0, 2).includes('\0')) throw new NotText();
    return text;
  };
}

const UTF_8 = new TextDecoder('utf-8', { fatal: true });

export const decodeText = (bytes: Buffer): string => decoderFor(bytes, UTF_8)(bytes);

export async function* decodeChunks(chunks: AsyncIterable<Buffer>): AsyncGenerator<string> {
  let decode: ReturnType<typeof decoderFor> | undefined;
  for await (const chunk of chunks) yield (decode ??= decoderFor(chunk))(chunk, true);
  if (decode) yield decode();
}
