import { ok } from '../test/support/client';
import { compare, timeOf } from './measure';

const range = (length, make) => Array.from({ length }, (_, n) => make(n));
const numbers = (length) =>
  Object.fromEntries(range(length, (n) => [`n${n}`, { type: 'number', label: `Number ${n}` }]));
const RECORD = JSON.stringify(Object.fromEntries(range(10, (n) => [`n${n}`, n + 0.5])));

export async function rules(sandbox) {
  const server = await sandbox.start();
  const source = (n, salt = 0) =>
    `record.n${n % 10} == null ? ${salt} : record.n${n % 10} * 1.2 + record.n${(n + 1) % 10}`;

  let edits = 0;
  const save = (name, fieldFor) => () => {
    const fields = { ...numbers(10), ...Object.fromEntries(range(20, (n) => [`f${n}`, fieldFor(n)])) };
    return {
      method: 'PUT',
      path: `/api/v1/meta/object/${name}`,
      body: JSON.stringify({ label: `Edit ${++edits}`, fields }),
    };
  };
  const plain = timeOf(
    server,
    save('plain', (n) => ({ type: 'number', description: source(n) })),
  );
  const formulas = (saltOf) =>
    timeOf(
      server,
      save('computed', (n) => ({ type: 'formula', expression: source(n, saltOf()) })),
    );
  await compare(
    'Save an object with 20 expressions',
    'ms',
    formulas(() => 0),
    ['with none', plain],
  );
  await compare(
    'The same, with all 20 new in each save',
    'ms',
    formulas(() => edits),
    ['with none', plain],
  );

  const validations = range(10, (n) => ({
    name: `v${n}`,
    type: 'script',
    message: 'Too low.',
    condition: `record.n${n} != null && record.n${n} < 0`,
  }));
  const five = Object.fromEntries(range(5, (n) => [`f${n}`, { type: 'formula', expression: source(n) }]));
  const objects = [
    { name: 'bare', fields: numbers(10) },
    { name: 'ruled', fields: numbers(10), validations },
    { name: 'short', fields: numbers(10) },
    { name: 'summed', fields: { ...numbers(10), ...five } },
  ];
  ok(await server.post('/apply', { objects }));
  const write = (name) => timeOf(server, () => ({ method: 'POST', path: `/api/v1/data/${name}`, body: RECORD }));
  await compare('Write a record under 10 rules', 'ms', write('ruled'), ['under none', write('bare')]);

  for (const name of ['short', 'summed'])
    ok(await server.post(`/data/${name}/createMany`, `[${range(100, () => RECORD)}]`));
  const page = (name) => timeOf(server, () => ({ method: 'GET', path: `/api/v1/data/${name}` }));
  await compare('A page of 100 records with 5 formulas', 'ms', page('summed'), ['with none', page('short')]);
}
