import { Client, type ClientConfig } from 'pg';
import { Backoff } from './backoff';

export const CHANNEL = 'metaledger';

/** Holds a LISTEN connection open until it is stopped. `onNotice` gets no payload after a reconnection. */
export function listen(config: ClientConfig, onNotice: (payload?: string) => void): () => void {
  const backoff = new Backoff();
  let client: Client | undefined;

  const connect = async (): Promise<void> => {
    const next = (client = new Client(config));
    const ended = new Promise((resolve) =>
      next.on('error', resolve).on('end', () => {
        resolve(undefined);
      }),
    );
    next.on('notification', ({ payload }) => {
      onNotice(payload);
    });
    try {
      await next.connect();
      await next.query(`listen ${CHANNEL}`);
      backoff.reset();
      onNotice();
      await ended;
    } finally {
      next.connection.stream.destroy();
    }
  };

  void backoff.repeat(connect);
  return () => {
    backoff.stop();
    client?.connection.stream.destroy();
  };
}
