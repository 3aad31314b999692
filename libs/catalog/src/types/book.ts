import { z } from 'zod';
import type { MetadataType } from '../schema/metadata-type';
import { toItem } from '../schema/references';
import { closed, itemShape, maybe, open, snake, text } from '../schema/shapes';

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
  references({ audience }) {
    const set = typeof audience === 'object' ? audience.permissionSet : undefined;
    return toItem('permission', set, 'audience.permissionSet', 'security-book-audience-unknown-set', 'warning');
  },
};
