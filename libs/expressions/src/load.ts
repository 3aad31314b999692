import { createRequire } from 'node:module';

/** Loads a library on first need. These are slow to load, and most boots and commands use none of them. */
export const load: (name: 'ajv' | 'ajv/dist/2020' | 'ajv-formats' | 're2js') => unknown = createRequire(__filename);
