import { NestFactory } from '@nestjs/core';
import { FastifyAdapter } from '@nestjs/platform-fastify';
import { AppModule } from './app.module';

async function main(): Promise<void> {
  const key = process.env.API_KEY;
  if (!key) throw new Error('Set API_KEY to the key that callers will send as X-Api-Key.');
  const module = AppModule.with(
    '.metaledger',
    new Map([[key, { name: 'operator', roles: ['admin'], organizationId: '*' }]]),
  );
  const app = await NestFactory.create(module, new FastifyAdapter());
  await app.enableShutdownHooks().listen(3000, '127.0.0.1');
}

void main();
