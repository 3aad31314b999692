import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { Body, Controller, type DynamicModule, Get, Module, Param, Post } from '@nestjs/common';
import Database from 'better-sqlite3';
import { type HostRequest, type Identity, MetaledgerModule, MetaledgerService } from 'metaledger';
import { functions, rules, types } from './additions';
import { CommitsByActor } from './commits-by-actor';
import { HOST_DATABASE, LabelHistory } from './label-history';

/** Stands for the host's own sign-in: each API key, and who holds it. */
export type ApiKeys = ReadonlyMap<string, Identity>;

/** The console sends what is pasted into it as a bearer token. */
const keyIn = (headers: HostRequest['headers']): string =>
  String(headers['x-api-key'] ?? headers.authorization).replace(/^Bearer /, '');

const SERVICE_ACCOUNT: Identity = { name: 'host-app', roles: ['publisher'], organizationId: '*' };

@Controller('pages')
class PagesController {
  constructor(
    private readonly metaledger: MetaledgerService,
    private readonly labels: LabelHistory,
  ) {}

  @Get()
  async names(): Promise<unknown[]> {
    const { items } = await this.metaledger.items.list(SERVICE_ACCOUNT, { type: 'page' });
    return items.map(({ name }) => name);
  }

  @Get(':name/labels')
  async labelsOf(@Param('name') name: string): Promise<unknown[]> {
    await this.metaledger.projections.reach(this.labels.name);
    return this.labels.labelsOf('page', name);
  }

  @Post()
  async create(@Body() { name }: { name: string }): Promise<{ seq: number }> {
    const { seq } = await this.metaledger.commands.save(SERVICE_ACCOUNT, { type: 'page', name, body: { label: name } });
    return { seq };
  }
}

@Module({ controllers: [PagesController], providers: [CommitsByActor, LabelHistory] })
export class AppModule {
  static with(data: string, apiKeys: ApiKeys): DynamicModule {
    const metaledger = MetaledgerModule.forRootAsync({
      useFactory: () => ({
        prefix: 'metadata',
        data,
        types,
        rules,
        functions,
        connections: [{ name: 'scratch', database: new Database(':memory:') }],
        authenticate: ({ headers }: HostRequest) => apiKeys.get(keyIn(headers)),
      }),
    });
    const database = {
      provide: HOST_DATABASE,
      useFactory() {
        mkdirSync(data, { recursive: true });
        return new Database(join(data, 'host.db'));
      },
    };
    return { module: AppModule, imports: [metaledger], providers: [database] };
  }
}
