import pino from 'pino';
import { startApplication } from '../../apps/metaledger/src/serve/application';
import { BootServer } from '../../apps/metaledger/src/serve/boot-server';
import { readSettings } from '../../apps/metaledger/src/serve/settings';
import { ADMIN_TOKEN, Server, type ServerOptions, useSandbox } from './server';

/** The same server on the same kind of port and store, but in the test's own process, which spares loading it again. */
class InProcessServer extends Server {
  private server?: BootServer['server'];
  private app?: { close(): Promise<void> };

  override async start(changes: ServerOptions = {}) {
    const { data, store, definitions, port = 0, env } = (this.options = { ...this.options, ...changes });
    const flags = {
      port,
      host: '127.0.0.1',
      data,
      store,
      definitions: definitions && [this.definitionsPath()],
      logLevel: 'info',
    };
    const settings = readSettings(flags, { METALEDGER_ADMIN_TOKEN: ADMIN_TOKEN, ...env });
    const logger = pino({}, { write: (line) => (this.output += line) });
    const bootServer = new BootServer();
    this.output = '';
    await bootServer.listen(port, flags.host);
    try {
      this.app = await startApplication(bootServer, { ...settings, options: { ...settings.options, logger } });
    } catch (error) {
      await bootServer.close();
      throw error;
    }
    this.url = bootServer.url;
    this.server = bootServer.server;
    return this;
  }

  override async stop(signal = 'SIGTERM') {
    if (signal === 'SIGKILL') this.server?.closeAllConnections();
    await this.app?.close();
    this.app = undefined;
  }
}

/** A sandbox whose `start` runs a node in this process. For signals, variables of the process and its output, use `spawn`. */
export const useNodes = (after = afterEach) => useSandbox(after, InProcessServer);
