import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { DataFolder } from '@metaledger/platform';
import { safe } from '../terminal/terminal';
import { startApplication } from './application';
import { BootServer } from './boot-server';
import { loadFirstSeeds } from './first-seeds';
import { openLogger } from './request-log';
import { readSettings, type ServeFlags } from './settings';

export async function serve(flags: ServeFlags): Promise<void> {
  const settings = readSettings(flags, process.env);
  const { options } = settings;
  // This process is ours, so a node that is nearly full may collect garbage to see what is really in use.
  setFlagsFromString('--expose-gc');
  globalThis.gc ??= runInNewContext('gc') as NodeJS.GCFunction;
  const logger = openLogger(flags.logLevel);

  const bootServer = new BootServer();
  await bootServer.listen(flags.port, flags.host);
  const folder = new DataFolder(options.data);
  try {
    const adminToken = options.adminToken ?? folder.readKey('admin-token') ?? folder.createKey('admin-token');
    const app = await startApplication(bootServer, { ...settings, options: { ...options, adminToken, logger } });
    const stopping = new Promise((resolve) => process.on('SIGTERM', resolve).on('SIGINT', resolve));
    app.service.metrics.includeProcess();
    if (flags.seed) await loadFirstSeeds(app.service, folder.path, flags.seed);
    logger.info({ url: bootServer.url, seq: app.service.seq }, 'ready');
    logger.flush();
    const where =
      options.adminToken === undefined
        ? `the token in ${safe(folder.keyFile('admin-token'))}`
        : 'METALEDGER_ADMIN_TOKEN';
    if (process.stderr.isTTY || app.service.seq === 1)
      process.stderr.write(
        `\nMetaledger is ready.\n  Console   ${bootServer.url}/console\n  API docs  ${bootServer.url}/docs\n  Sign in with ${where}\n\n`,
      );

    logger.info({ signal: await stopping }, 'stopping: the writes under way will finish');
    await app.close();
    logger.info({}, 'stopped');
    // A connection to a silent host must not keep the process alive.
    setTimeout(() => process.exit(), 1000).unref();
  } finally {
    bootServer.server.close().closeAllConnections();
  }
}
