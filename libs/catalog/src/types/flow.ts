import { z } from 'zod';
import type { MetadataType } from '../schema/metadata-type';
import { each, toItem } from '../schema/references';
import { identifier, maybe, open, text } from '../schema/shapes';

const flowSchema = open({
  name: identifier,
  label: text,
  type: z.enum(['autolaunched', 'record_change', 'schedule', 'screen', 'api']),
  nodes: z.array(open({ id: z.string(), type: z.string(), label: text, config: maybe.object })),
  edges: z.array(open({ id: z.string(), source: z.string(), target: z.string() })),
});

export type FlowBody = z.infer<typeof flowSchema>;

export const flowType: MetadataType<FlowBody> = {
  name: 'flow',
  schema: flowSchema,
  references: (flow) =>
    each(flow.nodes, 'nodes', ({ type, config }, path) =>
      type === 'start' && typeof config?.objectName === 'string'
        ? toItem('object', config.objectName, `${path}.config.objectName`, 'flow-trigger-unknown-object', 'warning')
        : [],
    ),
};
