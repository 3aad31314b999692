import { z } from 'zod';
import { isObject } from '@metaledger/json';
import { Refusal } from '../findings/refusal';
import { assertItemSize, assertPlainJson } from './plain-json';

const PACKAGE_ID = /^(?=.{1,128}$)[a-z][a-z0-9_-]*(\.[a-z0-9][a-z0-9_-]*)*$/;

export const isPackageId = (id: string): boolean => PACKAGE_ID.test(id);

export const manifestSchema = z.looseObject({
  id: z.string().regex(PACKAGE_ID, 'expected lower-case segments joined by dots, such as com.example.crm'),
  name: z.string().min(1),
  version: z.string().regex(/^\d+\.\d+\.\d+(-[\w.-]+)?(\+[\w.-]+)?$/, 'expected a version such as 1.0.0'),
  namespace: z.string().optional(),
});

export type Manifest = z.infer<typeof manifestSchema>;

export function readManifest(input: unknown): Manifest {
  if (!isObject(input))
    throw new Refusal('VALIDATION_ERROR', 'A manifest must be a JSON object with id, name and version.');
  assertPlainJson(input, 'The manifest');
  assertItemSize(JSON.stringify(input), 'The manifest');
  const flaws = manifestSchema
    .safeParse(input)
    .error?.issues.map(({ path, message }) => `${path.join('.')}: ${message}`);
  if (flaws) throw new Refusal('VALIDATION_ERROR', `The manifest is not valid. ${flaws.join('; ')}.`);
  return input as Manifest;
}
