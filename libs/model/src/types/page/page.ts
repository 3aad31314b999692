import { z } from 'zod';
import type { MetadataType } from '../../schema/metadata-type';
import { closed, itemShape, maybe, snake, text } from '../../schema/shapes';
import { pageReferences } from './page-references';

const component = closed(
  { type: z.string(), id: maybe.string, label: maybe.text, properties: maybe.object },
  'events style className responsiveStyles visibleWhen visibility dataSource aria',
);

const slot = z.union([component, z.array(component)]).optional();

const pageSchema = itemShape(
  {
    name: snake,
    label: text,
    type: maybe.oneOf('record', 'home', 'app', 'utility', 'list'),
    kind: maybe.oneOf('full', 'slotted', 'html', 'react', 'jsx'),
    object: maybe.string,
    isDefault: maybe.boolean,
    variables: z.array(closed({ name: z.string() }, 'type defaultValue source')).optional(),
    regions: z.array(closed({ name: z.string(), components: z.array(component) }, 'width')).optional(),
    slots: closed({
      header: slot,
      actions: slot,
      alerts: slot,
      highlights: slot,
      details: slot,
      tabs: slot,
      discussion: slot,
    }).optional(),
    source: maybe.string,
    interfaceConfig: maybe.object,
  },
  'icon template assignedProfiles requires aria',
  (page, complain) => {
    if (page.kind === 'react' && !page.source) complain('source', 'A react page needs its source');
  },
);

export type PageBody = z.infer<typeof pageSchema>;

export const pageType: MetadataType<PageBody> = {
  name: 'page',
  schema: pageSchema,
  perOrganization: true,
  references: pageReferences,
};
