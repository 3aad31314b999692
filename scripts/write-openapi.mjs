// Writes the OpenAPI document that the server serves, and the types that the client takes from it.
import { writeFileSync } from 'node:fs';
import { NestFactory } from '@nestjs/core';
import { FastifyAdapter } from '@nestjs/platform-fastify';
import openapiTS, { astToString } from 'openapi-typescript';
import { AppModule } from '../dist/apps/metaledger/src/app.module.js';
import { describeApi } from '../dist/libs/http/src/openapi/document.js';

// A preview finds the routes, and starts nothing.
const app = await NestFactory.create(AppModule.register({}, []), new FastifyAdapter(), {
  preview: true,
  logger: ['error'],
});
const document = JSON.stringify(describeApi(app));
writeFileSync('dist/openapi.json', document);
writeFileSync('dist/openapi.d.ts', astToString(await openapiTS(document)));
