import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';

/** Stands between a node and its store on loopback, and can spoil the line. */
export class FaultyProxy {
  /** `deaf` passes requests on and swallows the replies. `silent` swallows both. */
  mode: 'open' | 'refusing' | 'deaf' | 'silent' = 'open';
  url = '';
  /** A reply that holds this text ends just before it, as if its sender had died there. */
  endsBefore?: string;
  private sockets = new Set<Socket>();
  private server = createServer();

  static async to(storeUrl: string) {
    const proxy = new FaultyProxy();
    const [, port] = /127\.0\.0\.1:(\d+)/.exec(storeUrl)!;
    proxy.server.on('connection', (near) => proxy.join(near, Number(port)));
    await once(proxy.server.listen(0, '127.0.0.1'), 'listening');
    proxy.url = storeUrl.replace(`:${port}`, `:${(proxy.server.address() as AddressInfo).port}`);
    return proxy;
  }

  /** A connection that has lost bytes is of no more use, so a change of mode ends with this. */
  cut(mode: FaultyProxy['mode'] = 'open') {
    this.mode = mode;
    for (const socket of this.sockets) socket.destroy();
  }

  close() {
    this.cut('refusing');
    this.server.close();
  }

  private join(near: Socket, port: number) {
    if (this.mode === 'refusing') return near.destroy();
    const far = connect(port, '127.0.0.1');
    near.on('data', (bytes) => this.mode === 'silent' || far.write(bytes));
    far.on('data', (bytes) => {
      const end = this.endsBefore === undefined ? -1 : bytes.indexOf(this.endsBefore);
      if (end >= 0) near.end(bytes.subarray(0, end));
      else if (this.mode === 'open') near.write(bytes);
    });
    for (const [socket, other] of [
      [near, far],
      [far, near],
    ]) {
      this.sockets.add(socket.setNoDelay());
      socket
        .on('error', () => undefined)
        .on('close', () => {
          this.sockets.delete(socket);
          other.end();
        });
    }
  }
}
