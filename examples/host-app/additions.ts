// What this host adds to the gate. `metaledger check --host additions.ts FOLDER` judges files by the same.
import type { HostFunctions, HostRule, HostType, ObjectBody } from 'metaledger';
import { z } from 'zod';

const calendarSchema = z.object({ name: z.string(), object: z.string(), startField: z.string() });
type Calendar = z.infer<typeof calendarSchema>;

const shortcutSchema = z.object({ name: z.string(), keys: z.string(), opens: z.string() });

/** A type of the host's own. The gate guards its reference like any other. */
const shortcut: HostType<z.infer<typeof shortcutSchema>> = {
  name: 'shortcut',
  schema: shortcutSchema,
  references: ({ opens }) => [{ type: 'page', name: opens, path: 'opens' }],
};

const calendar: HostType<Calendar> = {
  name: 'calendar',
  schema: calendarSchema,
  references: ({ object, startField }) => [
    { type: 'object', name: object, path: 'object', field: startField, fieldPath: 'startField' },
  ],
};

/** It reads the object, so it also refuses a later change of that field's type. */
const startsAtATime: HostRule<Calendar> = {
  name: 'calendar-start',
  type: 'calendar',
  check({ body }, catalog) {
    const field = catalog.get('object', body.object)?.fields[body.startField];
    if (!field || field.type === 'datetime') return [];
    return [{ path: 'startField', message: 'A calendar must start at a datetime field.' }];
  },
};

const hasDescription: HostRule<ObjectBody> = {
  name: 'object-description',
  type: 'object',
  severity: 'warning',
  check: ({ body }) => (body.description ? [] : [{ path: 'description', message: 'Say what this object is for.' }]),
};

export const types = [shortcut, calendar];

export const rules = [startsAtATime, hasDescription];

export const functions: HostFunctions = {
  isPostcode: (text: string | null) => /^\d{4}$/.test(text ?? ''),
};
