import { z } from 'zod';
import { item } from '../../references/names';
import { all, each, guess, keys, warning } from '../../references/reader';
import type { MetadataType } from '../../schema/metadata-type';
import { closed, itemShape, maybe, open, snake, text } from '../../schema/shapes';

const bookSchema = itemShape(
  {
    name: snake,
    groups: z.array(open({ key: z.string(), label: text, order: maybe.number, pages: maybe.array })),
    label: maybe.text,
    slug: maybe.string,
    order: maybe.number,
    audience: z
      .union(
        [z.enum(['org', 'public']), closed({ permissionSet: z.string() })],
        'Expected "org", "public" or {permissionSet}',
      )
      .optional(),
  },
  'icon',
);

export type BookBody = z.infer<typeof bookSchema>;

export const bookType: MetadataType<BookBody> = {
  name: 'book',
  schema: bookSchema,
  references: keys({
    audience: keys({ permissionSet: warning(item('permission', 'security-book-audience-unknown-set')) }),
    groups: each(keys({ pages: guess(each(all(item('doc'), keys({ doc: item('doc') })))) })),
  }),
};
