// Writes the OpenAPI document of the built server, and the types that the console takes from it.
import { writeFileSync } from 'node:fs';
import openapiTS, { astToString } from 'openapi-typescript';
import { describeApi } from '../dist/libs/api/src/controllers/system.controller.js';

const document = JSON.stringify(describeApi(''));
writeFileSync('dist/openapi.json', document);
writeFileSync('dist/openapi.d.ts', astToString(await openapiTS(document)));
