import { Body, Controller, type DynamicModule, Get, Module, Post } from '@nestjs/common';
import Database from 'better-sqlite3';
import { type HostRequest, type HostType, type Identity, MetaledgerModule, MetaledgerService } from 'metaledger';
import { z } from 'zod';

/** Stands for the host's own sign-in: each API key, and who holds it. */
export type ApiKeys = ReadonlyMap<string, Identity>;

/** The console sends what is pasted into it as a bearer token. */
const keyIn = (headers: HostRequest['headers']): string =>
  String(headers['x-api-key'] ?? headers.authorization).replace(/^Bearer /, '');

const shortcutSchema = z.object({ name: z.string(), keys: z.string(), opens: z.string() });

/** A type of the host's own. The gate guards its reference like any other. */
const shortcut: HostType<z.infer<typeof shortcutSchema>> = {
  name: 'shortcut',
  schema: shortcutSchema,
  references: ({ opens }) => [{ type: 'page', name: opens, path: 'opens' }],
};

const SERVICE_ACCOUNT: Identity = { name: 'host-app', roles: ['publisher'], organizationId: '*' };

@Controller('pages')
class PagesController {
  constructor(private readonly metaledger: MetaledgerService) {}

  @Get()
  async names(): Promise<unknown[]> {
    const { items } = await this.metaledger.items.list(SERVICE_ACCOUNT, { type: 'page' });
    return items.map(({ name }) => name);
  }

  @Post()
  async create(@Body() { name }: { name: string }): Promise<{ seq: number }> {
    const { seq } = await this.metaledger.commands.save(SERVICE_ACCOUNT, { type: 'page', name, body: { label: name } });
    return { seq };
  }
}

@Module({ controllers: [PagesController] })
export class AppModule {
  static with(data: string, apiKeys: ApiKeys): DynamicModule {
    const metaledger = MetaledgerModule.forRootAsync({
      useFactory: () => ({
        prefix: 'metadata',
        data,
        types: [shortcut],
        connections: [{ name: 'scratch', database: new Database(':memory:') }],
        authenticate: ({ headers }: HostRequest) => apiKeys.get(keyIn(headers)),
      }),
    });
    return { module: AppModule, imports: [metaledger] };
  }
}
