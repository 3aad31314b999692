import type { Logger as ServiceLogger } from '@metaledger/service';
import { Logger } from '@nestjs/common';

/** In a host, faults go to Nest's logger. Logging each request is left to the host. */
export function nestLogger(): ServiceLogger {
  const logger = new Logger('Metaledger');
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
