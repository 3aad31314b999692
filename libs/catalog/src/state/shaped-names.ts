import { Definition, EXTENSION, type ItemRef } from '@metaledger/model';

/** The names whose reads a body takes part in: its own, those that it yields, and the object that it extends. */
export function namesShapedBy({ type, name }: ItemRef, body: Definition | undefined): Pick<ItemRef, 'type' | 'name'>[] {
  const yielded = [...(body?.entries?.keys() ?? [])].map((entry) => ({ type, name: entry }));
  const object = type === EXTENSION ? body?.body.extend : undefined;
  return [{ type, name }, ...yielded, ...(typeof object === 'string' ? [{ type: 'object', name: object }] : [])];
}
