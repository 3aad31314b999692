import { z } from 'zod';
import type { MetaledgerClient } from '@metaledger/client';
import { TypeRegistry } from '@metaledger/model';

/** The server's types. Those that its host added are read as plain JSON here, and judged there. */
export async function typesOf(server: MetaledgerClient): Promise<TypeRegistry> {
  const builtIn = new TypeRegistry();
  const { types } = await server.get('/meta');
  return new TypeRegistry({
    hostTypes: types.filter((name) => !builtIn.find(name)).map((name) => ({ name, schema: z.unknown() })),
  });
}
