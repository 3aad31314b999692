import { once } from 'node:events';
import { createServer, type RequestListener, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { Failure } from '../terminal/failure';

const DRAIN_MS = 20_000;

const whileStarting: RequestListener = ({ url }, response) => {
  const isHealth = url === '/api/v1/health';
  const message = 'This node is still replaying its log.';
  response.writeHead(isHealth ? 200 : 503, {
    'content-type': 'application/json',
    ...(!isHealth && { 'retry-after': '1' }),
  });
  response.end(
    JSON.stringify(
      isHealth
        ? { status: 'ok' }
        : { success: false, code: 'SERVICE_UNAVAILABLE', message, error: message, requestId: 'starting', issues: [] },
    ),
  );
};

/**
 * The HTTP server. It takes its port before the replay, so that a port in use is found before anything is written,
 * and so that a long replay reads as alive but not ready.
 */
export class BootServer {
  readonly server: Server = createServer({ keepAliveTimeout: 72_000 }, (request, response) => {
    if (this.isClosing) response.setHeader('connection', 'close');
    this.handler(request, response);
  });
  private handler = whileStarting;
  private isClosing = false;

  get url(): string {
    const { address, family, port } = this.server.address() as AddressInfo;
    return `http://${family === 'IPv6' ? `[${address}]` : address}:${port}`;
  }

  async listen(port: number, host: string): Promise<void> {
    try {
      await once(this.server.listen({ port, host, backlog: 4096 }), 'listening');
    } catch (error) {
      const { code = 'error' } = error as NodeJS.ErrnoException;
      throw new Failure(
        code === 'EADDRINUSE'
          ? `Port ${port} on ${host} is in use. Choose another with --port.`
          : `Cannot listen on ${host}:${port} (${code}).`,
      );
    }
  }

  open(handler: RequestListener): void {
    this.handler = handler;
  }

  /** Takes no more connections, and waits for the requests under way. */
  async close(): Promise<void> {
    this.isClosing = true;
    const closed = new Promise((resolve) => this.server.close(resolve));
    const sweep = setInterval(this.server.closeIdleConnections.bind(this.server), 20);
    const giveUp = setTimeout(this.server.closeAllConnections.bind(this.server), DRAIN_MS);
    await closed;
    clearInterval(sweep);
    clearTimeout(giveUp);
  }
}
