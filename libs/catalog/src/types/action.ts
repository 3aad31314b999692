import type { z } from 'zod';
import type { MetadataType, Reference } from '../schema/metadata-type';
import { toItem, toObject } from '../schema/references';
import { maybe, open, snake, text } from '../schema/shapes';

export const actionSchema = open(
  {
    name: snake,
    label: text,
    type: maybe.oneOf('script', 'url', 'modal', 'flow', 'api', 'form'),
    target: maybe.string,
    objectName: maybe.string,
    locations: maybe.strings,
  },
  ({ type = 'script', body, target }, complain) => {
    if (type === 'script' && !body && !target) complain('body', 'A script action needs "body" or "target"');
  },
);

export type ActionBody = z.infer<typeof actionSchema>;

export const actionReferences = (action: ActionBody, prefix = ''): Reference[] => [
  ...toObject(action.objectName, `${prefix}objectName`),
  ...(action.type === 'flow' ? toItem('flow', action.target, `${prefix}target`, 'action-flow-unknown') : []),
];

export const actionType: MetadataType<ActionBody> = {
  name: 'action',
  schema: actionSchema,
  references: actionReferences,
};
