import { z } from 'zod';
import type { MetadataType } from '../../schema/metadata-type';
import { identifier, maybe, open, text } from '../../schema/shapes';
import { flowReferences } from './flow-references';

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
  isNotRun: true,
  schema: flowSchema,
  references: flowReferences,
};
