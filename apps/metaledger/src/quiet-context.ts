import {
  type DynamicModule,
  type INestApplicationContext,
  Logger as NestLogger,
  type LoggerService,
} from '@nestjs/common';
import { NestFactory } from '@nestjs/core';

const NEST_BOOT = new Set<unknown>(['NestFactory', 'InstanceLoader', 'ExceptionHandler']);

/** Makes an application context that prints nothing. Nest's `logger: false` would silence the whole process for good. */
export async function quietContext(module: DynamicModule): Promise<INestApplicationContext> {
  const host = Reflect.get(NestLogger, 'staticInstanceRef') as LoggerService | undefined;
  const filtered =
    (level: 'log' | 'error') =>
    (message: unknown, ...rest: unknown[]): unknown =>
      NEST_BOOT.has(rest.at(-1)) || host?.[level](message, ...rest);
  const logger =
    host && Object.assign(Object.create(host) as LoggerService, { log: filtered('log'), error: filtered('error') });
  try {
    return await NestFactory.createApplicationContext(module, { logger, abortOnError: false });
  } finally {
    if (host && Reflect.get(NestLogger, 'staticInstanceRef') === logger) NestLogger.overrideLogger(host);
  }
}
