import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { confinedServer, encryptsUnverified, trustedServer } from './postgres-server';
import { readPostgresUrl } from './postgres-url';

const trusted = (url) => trustedServer(readPostgresUrl(url));
const confined = (url, tls = {}) => confinedServer(readPostgresUrl(url), tls);
const addresses = ({ hosts }) => hosts.map(({ host, port }) => `${host} ${port}`);
const setVariables = (variables) => jest.replaceProperty(process, 'env', variables);

function refusalOf(read: () => unknown) {
  try {
    read();
  } catch (error) {
    return error.message;
  }
  return 'accepted';
}

beforeEach(() => setVariables({}));
afterEach(() => jest.restoreAllMocks());

describe.each([
  ['the operator', trusted],
  ['a stored datasource', confined],
])('a URL from %s', (_, read) => {
  it.each([
    ['postgres:///db', ['localhost 5432']],
    ['postgres://u:p@a:5432,b:5433/db', ['a 5432', 'b 5433']],
    ['postgres://a,b:5433', ['a 5432', 'b 5433']],
    ['postgres://[::1]:5433,[2001:db8::2],c/db', ['::1 5433', '2001:db8::2 5432', 'c 5432']],
    ['postgres://%2Frun%2Fpg:5433,b/db', ['/run/pg 5433', 'b 5432']],
    ['postgres://u@/db?host=a,::1&port=5433', ['a 5433', '::1 5433']],
    ['postgres://c/db?host=a,b&port=5433,5434', ['a 5433', 'b 5434']],
  ])('finds the hosts of %s', (url, expected) => {
    expect(addresses(read(url))).toEqual(expected);
  });

  it.each([
    'hostaddr=127.0.0.1',
    'service=marker',
    'passfile=/marker',
    'sslcrldir=/marker',
    'sslcertmode=require',
    'sslsni=0',
    'gssencmode=require',
    'requirepeer=marker',
    'replication=database',
    'min_protocol_version=3.2',
    'scram_client_key=marker',
    'oauth_client_secret=marker',
    'target_session_attrs=marker',
    'load_balance_hosts=marker',
    'channel_binding=marker',
    'channel_binding=require&sslmode=disable',
    'sslnegotiation=marker',
    'sslnegotiation=direct&sslmode=disable',
    'require_auth=marker',
    'require_auth=md5,!password',
    'require_auth=gss',
    'ssl_min_protocol_version=marker',
    'ssl_max_protocol_version=TLSv1.2&ssl_min_protocol_version=TLSv1.3',
    'port=1,2,3',
    'port=70000',
    `host=${'a,'.repeat(32)}a`,
  ])('is refused for %s, by the name and not the value', (query) => {
    const message = refusalOf(() => read(`postgres://u:marker@a,b/db?${query}`));
    expect(message).toContain(`PostgreSQL's ${query.split('=')[0]} `);
    expect(message).not.toContain('marker');
  });

  it.each([
    ['target_session_attr=primary', 'target_session_attrs'],
    ['targetServerType=primary', 'target_session_attrs'],
    ['requireauth=md5', 'require_auth'],
    ['channelBinding=require', 'channel_binding'],
    ['ssl_minimum_version=TLSv1.3', 'sslmode'],
  ])('is refused for the misspelt %s', (query, meant) => {
    expect(() => read(`postgres://a/db?${query}`)).toThrow(`Did you mean ${meant}?`);
  });

  it('passes over what asks for nothing, and what other drivers read', () => {
    const query = 'gssencmode=prefer&sslsni=1&sslcertmode=allow&replication=off&keepalives=1&pgbouncer=true';
    expect(addresses(read(`postgres://a/db?${query}`))).toEqual(['a 5432']);
  });

  it.each(['requiressl=1', 'channel_binding=require', 'sslnegotiation=direct', 'sslrootcert=system'])(
    'insists on TLS for %s',
    (query) => {
      expect(read(`postgres://a/db?${query}`).hosts[0].transports).toEqual([expect.any(Object)]);
    },
  );

  it('puts the hosts in any order for load_balance_hosts=random', () => {
    const orders = Array.from({ length: 100 }, () =>
      addresses(read('postgres://a,b?load_balance_hosts=random')).join(),
    );
    expect(new Set(orders)).toEqual(new Set(['a 5432,b 5432', 'b 5432,a 5432']));
  });
});

it('keeps a password whole, whatever hosts follow it', () => {
  expect(readPostgresUrl('postgres://u:p,w@:d@a:1,b:2/db')).toMatchObject({
    user: 'u',
    password: 'p,w@:d',
    dbname: 'db',
  });
  expect(readPostgresUrl('postgres://h/d?password=p+w%40d')).toMatchObject({ password: 'p+w@d' });
});

it.each([
  'u:12,marker/x@a,b/db',
  'u:12,marker?x@a/db',
  'u:12#marker@a/db',
  'u:marker@a:1,b:x/db',
  'u:marker@a,[::1/db',
])('takes no piece of the password in %s for a host', (rest) => {
  const message = refusalOf(() => readPostgresUrl(`postgres://${rest}`));
  expect(message).toMatch(/URL is not valid/);
  expect(message).not.toContain('marker');
});

describe('the PG* variables', () => {
  it("fill the gaps of the operator's URL, and not those of a stored one", () => {
    setVariables({
      PGHOST: 'a,/run/pg',
      PGPORT: '5433,5434',
      PGTARGETSESSIONATTRS: 'standby',
      PGREQUIREAUTH: '!password,!none',
      PGCHANNELBINDING: 'require',
      PGSSLMINPROTOCOLVERSION: 'tlsv1.3',
    });
    expect(trusted('postgres:///db')).toMatchObject({
      hosts: [
        { host: 'a', port: 5433, transports: [{ minVersion: 'TLSv1.3' }] },
        { host: '/run/pg', port: 5434, transports: [false] },
      ],
      target: 'standby',
      signIn: { methods: ['md5', 'scram-sha-256'], binding: 'require' },
    });
    expect(trusted('postgres:///db?target_session_attrs=primary').target).toBe('primary');
    expect(confined('postgres:///db')).toMatchObject({ hosts: [{ host: 'localhost', port: 5432 }], target: 'any' });
  });

  it.each([
    ['PGHOSTADDR', '127.0.0.1'],
    ['PGSERVICE', 'shop'],
    ['PGSSLCRLDIR', '/lists'],
    ['PGGSSENCMODE', 'require'],
    ['PGREQUIREPEER', 'postgres'],
    ['PGSSLCERTMODE', 'require'],
    ['PGSSLSNI', '0'],
    ['PGSSLMAXPROTOCOLVERSION', 'TLSv1'],
    ['PGLOADBALANCEHOSTS', 'yes'],
  ])('are named in a refusal: %s', (name, value) => {
    setVariables({ [name]: value });
    expect(() => trusted('postgres://a/db')).toThrow(`It is set by the variable ${name}.`);
  });
});

it('refuses the files and the options of a stored URL, unless a text takes the place of the file', () => {
  for (const key of ['sslrootcert', 'sslcert', 'sslkey', 'sslcrl', 'options'])
    expect(() => confined(`postgres://a/db?${key}=x`)).toThrow(new RegExp(`${key} .*stored datasource`));
  expect(confined('postgres://a/db?sslrootcert=x', { ca: 'text' }).hosts[0].transports[0]).toMatchObject({
    ca: 'text',
  });
});

it('hands over every list of a sslcrl file, and no certificate for sslcertmode=disable', () => {
  const folder = mkdtempSync(join(tmpdir(), 'metaledger-test-'));
  const file = join(folder, 'pem');
  const lists = ['AA', 'BB'].map((text) => `-----BEGIN X509 CRL-----\n${text}\n-----END X509 CRL-----`);
  writeFileSync(file, lists.join('\n'));
  const { hosts } = trusted(`postgres://a/db?sslcrl=${file}&sslcert=${file}&sslcertmode=disable`);
  rmSync(folder, { recursive: true });
  expect(hosts[0].transports[0]).toMatchObject({ crl: lists, cert: undefined });
});

it('warns of unverified TLS if any host is not on loopback', () => {
  const warns = (host) => encryptsUnverified({ host }, trustedServer({ host }));
  expect([warns('localhost,::1'), warns('localhost,b')]).toEqual([false, true]);
});
