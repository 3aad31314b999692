import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';

/** A private CA, and a certificate from it for these names: by default `localhost`, and no address. */
export function makeCertificates(folder: string, names = 'DNS:localhost') {
  const openssl = (...args) => execFileSync('openssl', args, { cwd: folder, stdio: 'pipe' });
  const request = (name, subject) =>
    `req -x509 -nodes -days 2 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -keyout ${name}.key -out ${name}.crt -subj /CN=${subject}`.split(
      ' ',
    );
  openssl(...request('ca', 'test-ca'));
  openssl(...request('other-ca', 'other-ca'));
  openssl(...request('server', 'localhost'), '-CA', 'ca.crt', '-CAkey', 'ca.key', '-addext', `subjectAltName=${names}`);
  const [ca, cert, key] = ['ca.crt', 'server.crt', 'server.key'].map((file) => readFileSync(join(folder, file)));
  return { caFile: join(folder, 'ca.crt'), otherCaFile: join(folder, 'other-ca.crt'), ca: ca.toString(), cert, key };
}
