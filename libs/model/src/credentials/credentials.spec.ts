import { dropCredentials } from './credentials';

it.each([
  ['postgres://u:marker@a:5432,b:5433/db?sslmode=require', 'postgres://u@a:5432,b:5433/db?sslmode=require'],
  ['postgres://u:12,marker@[::1]:5432,[::2]/db', 'postgres://u@[::1]:5432,[::2]/db'],
  ['postgres://u:marker@/db?host=a,b&port=1,2', 'postgres://u@/db?host=a,b&port=1,2'],
  ['postgres://a:5432,b:5433/db?password=marker', 'postgres://a:5432,b:5433/db?'],
  ['postgres://a,b/db?scram_client_key=marker', 'postgres://a,b/db?'],
  ['postgres://u@a:5432,[::1]:5433/db', 'postgres://u@a:5432,[::1]:5433/db'],
])('keeps all of %s but a credential', (url, kept) => {
  expect(dropCredentials({ config: { url } }).body).toEqual({ config: { url: kept } });
});
