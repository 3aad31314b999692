/** A proxy that compresses a reply may weaken its ETag, or add the encoding to it. */
export const tagsIn = (header: string): string[] =>
  header.split(',').map((tag) =>
    tag
      .trim()
      .replace(/^W\//, '')
      .replaceAll('"', '')
      .replace(/[-;:]+(gzip|br|deflate|zstd)$/i, ''),
  );
