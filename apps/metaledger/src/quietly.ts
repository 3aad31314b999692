import { Logger, type LoggerService } from '@nestjs/common';
import { words } from '@metaledger/json';

const NEST_BOOT = new Set<unknown>(
  words('NestFactory InstanceLoader RoutesResolver RouterExplorer NestApplication ExceptionHandler'),
);

/** Boots a Nest application with no lines at these levels. Nest's `logger: false` would silence the whole process for good. */
export async function quietly<App>(
  levels: readonly ('log' | 'error')[],
  boot: (logger?: LoggerService) => Promise<App>,
): Promise<App> {
  const current = (): LoggerService | undefined => new Logger().localInstance;
  const host = current();
  if (!host) return boot();
  const logger = Object.create(host) as LoggerService;
  for (const level of levels)
    logger[level] = (message: unknown, ...rest: unknown[]): void => {
      if (!NEST_BOOT.has(rest.at(-1))) host[level](message, ...rest);
    };
  try {
    return await boot(logger);
  } finally {
    if (current() === logger) Logger.overrideLogger(host);
  }
}
