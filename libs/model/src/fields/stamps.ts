import type { Field } from './field';

/** The service fills these in. */
export const STAMPS: Record<string, Field> = {
  id: { type: 'text' },
  created_at: { type: 'datetime' },
  created_by: { type: 'text' },
  updated_at: { type: 'datetime' },
  updated_by: { type: 'text' },
};
