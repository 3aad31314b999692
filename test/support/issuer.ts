import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { exportJWK, generateKeyPair, SignJWT } from 'jose';

/** An OIDC issuer on loopback. */
export class Issuer {
  url = '';
  isUp = true;
  requests = 0;
  published = [];
  private keys = new Map();

  static async start(sandbox) {
    const issuer = new Issuer();
    const server = createServer(({ url }, response) => {
      issuer.requests++;
      const document = url === '/keys' ? { keys: issuer.published } : { jwks_uri: `${issuer.url}/keys` };
      response.writeHead(issuer.isUp ? 200 : 500).end(issuer.isUp ? JSON.stringify(document) : '');
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    sandbox.defer(() => server.close().closeAllConnections());
    issuer.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
    await issuer.rotateTo('one');
    return issuer;
  }

  /** Publishes a new key in place of the old. */
  async rotateTo(kid) {
    const { privateKey, publicKey } = await generateKeyPair('ES256');
    this.keys.set(kid, privateKey);
    this.published = [{ ...(await exportJWK(publicKey)), kid }];
  }

  claims = (more = {}) => ({
    iss: this.url,
    aud: 'metaledger',
    sub: 'subject-7',
    organization_id: 'north',
    exp: Math.floor(Date.now() / 1000) + 200_000,
    ...more,
  });

  sign = (claims = {}, { kid = 'one', alg = 'ES256', key = this.keys.get(kid) ?? this.keys.get('one') } = {}) =>
    new SignJWT(this.claims(claims)).setProtectedHeader({ alg, kid }).sign(key);
}
