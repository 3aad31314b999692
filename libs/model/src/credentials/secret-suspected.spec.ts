import { page } from '../../../catalog/src/testing/bodies';
import { given, save } from '../../../catalog/src/testing/given';

it('warns of a secret outside a datasource, and saves the item', () => {
  given()
    .when(save('page', page('home', { 'x-hook': { token: 'marker' } })))
    .thenAdvises({ rule: 'secret-suspected', severity: 'warning', path: 'x-hook.token' });
});

it.each([
  ['a URL with a password', 'Call https://bot:made-up@hooks.example.test/in'],
  ['a password in a query', 'postgres://db.example.test/x?user=u&password=made-up'],
  ['a password after an e-mail address', 'smtp://me@example.test:made-up@mail.example.test'],
  ['a password with signs', 'postgres://u:$made/up#@db.example.test/x'],
  ['a private key', ['-----BEGIN RSA', 'PRIVATE KEY-----'].join(' ')],
  ['an access key', `AKIA${'X'.repeat(16)}`],
  ['a token', `use ghp_${'x'.repeat(36)} here`],
])('refuses %s in any text', (_, description) => {
  given()
    .when(save('page', page('home', { description })))
    .thenRefused('INVALID_METADATA', { rule: 'secret-suspected', path: 'description' });
});

it('passes over a port, a placeholder and an e-mail address', () => {
  const description =
    'See https://example.test:8443/a@b, https://bot:{password}@example.test pg://u:$PASSWORD@h?password={{it}} or mailto:help@example.test';
  given()
    .when(save('page', page('home', { description })))
    .thenAdvises();
});
