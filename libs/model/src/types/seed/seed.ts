import { z } from 'zod';
import type { Flaw } from '../../findings/finding';
import { LIMITS } from '../../limits';

export const ENVIRONMENTS = ['prod', 'dev', 'test'] as const;

export const seedShape = z.object({
  object: z.string(),
  externalId: z.union([z.string(), z.array(z.string()).min(1)]).optional(),
  mode: z.enum(['upsert', 'insert', 'update', 'ignore', 'replace']).default('upsert'),
  env: z.array(z.enum(ENVIRONMENTS)).default([...ENVIRONMENTS]),
  records: z.array(z.record(z.string(), z.unknown())),
});

export type SeedBody = z.infer<typeof seedShape>;

/** A seed that is not of that shape could never be loaded. */
export const seedInvalid = (body: unknown): Flaw[] =>
  (seedShape.safeParse(body).error?.issues ?? []).slice(0, LIMITS.suggestions).map(({ path, message }) => ({
    rule: 'seed-invalid',
    path: path.join('.'),
    message: `${message}.`,
    hint: 'A seed has an "object" and a list of "records". It may have "externalId", "mode" and "env".',
  }));
