import { Client, type ClientConfig } from 'pg';
import type { PostgresServer } from './postgres-server';
import { guardSignIn } from './postgres-sign-in';

/** The driver's client, with what it has no setting for. */
export const clientClassFor = ({ signIn, readsEnvironment }: PostgresServer): new () => Client =>
  class extends Client {
    declare private readonly connectionParameters: object;

    constructor(config?: ClientConfig) {
      super(config);
      const { connection } = this;
      // When the driver gives up on signing in, it leaves the socket open and still heeds what has arrived.
      connection.on('error', () => connection.removeAllListeners('readyForQuery').stream.destroy());
      guardSignIn(connection, signIn);
      // It takes these two from PGOPTIONS and PGREPLICATION.
      if (!readsEnvironment) Object.assign(this.connectionParameters, { options: undefined, replication: undefined });
    }
  };
