import { DataFolder } from '@metaledger/service';
import { safe } from '../cli/terminal';
import { startApplication } from './application';
import { FrontDoor } from './front-door';
import { openLogger } from './request-log';
import { readSettings, type ServeFlags } from './settings';

export async function serve(flags: ServeFlags): Promise<void> {
  const settings = readSettings(flags, process.env);
  const { options } = settings;
  const logger = openLogger(flags.logLevel);

  const door = new FrontDoor();
  await door.listen(flags.port, flags.host);
  const folder = new DataFolder(options.data);
  try {
    const adminToken = options.adminToken ?? folder.readKey('admin-token') ?? folder.createKey('admin-token');
    const app = await startApplication(door, { ...settings, options: { ...options, adminToken, logger } });
    const stopping = new Promise((resolve) => process.on('SIGTERM', resolve).on('SIGINT', resolve));
    app.service.metrics.includeProcess();
    logger.info({ url: door.url, seq: app.service.seq }, 'ready');
    const where =
      options.adminToken === undefined
        ? `the token in ${safe(folder.keyFile('admin-token'))}`
        : 'METALEDGER_ADMIN_TOKEN';
    if (process.stderr.isTTY || app.service.seq === 1)
      process.stderr.write(
        `\nMetaledger is ready.\n  Console   ${door.url}/console\n  API docs  ${door.url}/docs\n  Sign in with ${where}\n\n`,
      );

    logger.info({ signal: await stopping }, 'stopping: the writes under way will finish');
    await app.close();
    logger.info({}, 'stopped');
    // A connection to a silent host must not keep the process alive.
    setTimeout(() => process.exit(), 1000).unref();
  } finally {
    door.server.close().closeAllConnections();
  }
}
