import type { z } from 'zod';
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
