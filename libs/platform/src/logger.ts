import { Logger as NestLogger } from '@nestjs/common';

/** Pino fits this. */
export type Logger = Record<'debug' | 'info' | 'warn' | 'error', (fields: object, message: string) => void>;

export const LOGGER = Symbol('Logger');

/** In a host, failures go to Nest's logger. Logging each request is left to the host. */
export function nestLogger(): Logger {
  const logger = new NestLogger('Metaledger');
  return {
    debug: () => undefined,
    info: () => undefined,
    warn(fields, message) {
      logger.warn(`${message} ${JSON.stringify(fields)}`);
    },
    error(fields, message) {
      logger.error(`${message} ${JSON.stringify(fields)}`);
    },
  };
}

const ignore = (): void => undefined;

export const SILENT: Logger = { debug: ignore, info: ignore, warn: ignore, error: ignore };
