import { choice, formula, script, text } from '../../libs/catalog/src/testing/bodies';
import { ok, outcome } from '../support/client';
import { useNodes } from '../support/in-process';
import { describeIf } from '../support/programs';
import type { Server } from '../support/server';
import { RECORD_STORES } from './stores';

const sandbox = useNodes(afterAll);
const number = { type: 'number' };
const master = (reference) => ({ type: 'master_detail', reference });

const summary = (operation, field, more = {}) => ({
  type: 'summary',
  summaryOperations: { object: 'line', function: operation, field, ...more },
});

for (const { store, available, env } of RECORD_STORES) {
  describeIf(available)(`published rules on ${store}`, () => {
    let api: Server;
    const define = (name, fields, validations = []) => api.save('object', { name, fields, validations }, '?force=true');
    const codes = (reply) => (reply.status < 300 ? [] : reply.body.fields.map(({ code }) => code));

    beforeAll(async () => {
      api = await sandbox.start({ env: await env() });
    });

    it('see a new record whole, and say so when a lookup is not followed', async () => {
      await define('firm', { name: text, limit: number });
      ok(await api.post('/data/firm', { id: 'f', name: 'A', limit: 5 }));
      const fields = {
        no: { type: 'autonumber' },
        amount: number,
        note: text,
        firm: { type: 'lookup', reference: 'firm' },
      };
      await define('quote', fields, [script('isBlank(record.no) || isBlank(record.id)')]);
      ok(await api.post('/data/quote', { id: 'q', firm: 'f', amount: 9 }));
      await define('quote', fields, [script('record.amount > record.firm.limit')]);
      ok(await api.patch('/data/quote/q', { note: 'An old record can still be edited.' }));
      expect(codes(await api.patch('/data/quote/q', { amount: 8 }))).toEqual(['rule_violation']);
      await define('quote', fields, [script('[record.firm].exists(one, one.name == "A")')]);
      expect(codes(await api.post('/data/quote', { firm: 'f' }))).toEqual(['rule_failed']);
    });

    it('compute times exactly, and give null for what is too deep or too large', async () => {
      const chain = Array.from({ length: 90 }, (_, n) => [
        `f${n}`,
        formula(`${n < 89 ? `record.f${n + 1}` : 0}${'+1'.repeat(55)}`),
      ]);
      await define('edge', {
        at: { type: 'time' },
        map: { type: 'json' },
        same: formula('record.at == "09:30:00" && !(record.at < "09:30:00")'),
        hour: formula('datetime("2024-03-10T02:30:00Z").getHours("Europe/Oslo")'),
        never: formula('date("2024-02-30")'),
        search: formula('record.map in record.map.map(key, {})'),
        ...Object.fromEntries(chain),
      });
      const map = Object.fromEntries(Array.from({ length: 5000 }, (_, n) => [`k${n}`, n]));
      const { record } = ok(await api.post('/data/edge', { at: '09:30', map }));
      expect(record).toMatchObject({ same: true, hour: 3, never: null, search: null, f0: null, f89: 55 });
      await define('padded', { pad: { type: 'textarea', defaultValue: 'x'.repeat(400_000) } });
      expect((await api.post('/data/padded/createMany', Array(1000).fill({}))).body.message).toMatch(/16 MiB/);
    });

    it('do not deadlock when they read across datasources', async () => {
      const side = (name, other) => ({
        name,
        datasource: name,
        fields: { other: { type: 'lookup', reference: other }, note: text },
        validations: [script('record.other.note == "no"')],
      });
      const datasources = ['east', 'west'].map((name) => ({ name, driver: 'memory', config: {} }));
      ok(await api.post('/apply', { datasources, objects: [side('east', 'west'), side('west', 'east')] }));
      for (const name of ['east', 'west']) ok(await api.post(`/data/${name}`, { id: 'one' }));
      const batches = ['east', 'west', 'east', 'west'].map((name) =>
        api.post(`/data/${name}/createMany`, Array(200).fill({ other: 'one' })),
      );
      expect((await Promise.all(batches)).map(outcome)).toEqual(Array(4).fill('201'));
    });

    it('compute formulas through lookups, and summaries of stored and computed fields', async () => {
      const bill = {
        rate: number,
        count: summary('count', 'id'),
        many: summary('sum', 'qty', { filter: { qty: { $gt: 1 } } }),
        total: summary('sum', 'cost'),
        mean: summary('avg', 'qty'),
        last: summary('max', 'day'),
        gross: formula('record.total * 1.1', { scale: 1 }),
      };
      const line = {
        bill: master('bill'),
        qty: number,
        day: { type: 'date' },
        cost: formula('record.qty * parent.rate'),
        due: formula('addDays(record.day, 1)', { returnType: 'date' }),
      };
      ok(
        await api.post('/apply', {
          objects: [
            { name: 'bill', fields: bill },
            { name: 'line', fields: line },
          ],
        }),
      );
      const empty = ok(await api.post('/data/bill', { id: 'a', rate: 2.5 })).record;
      expect(empty).toMatchObject({ count: 0, many: 0, total: 0, mean: null, last: null, gross: 0 });
      const { records } = ok(
        await api.post('/data/line/createMany', [
          { bill: 'a', qty: 1, day: '2026-02-28' },
          { bill: 'a', qty: 3 },
          { bill: 'a' },
        ]),
      );
      expect(records.map(({ cost, due }) => [cost, due])).toEqual([
        [2.5, '2026-03-01'],
        [7.5, null],
        [null, null],
      ]);
      const [read] = ok(await api.get('/data/bill')).records;
      expect(read).toMatchObject({ count: 3, many: 3, total: 10, mean: 2, last: '2026-02-28', gross: 11 });
      expect(ok(await api.patch('/data/bill/a', { ...read, rate: 5, total: -1 })).record.total).toBe(20);
      expect(ok(await api.get('/data/bill?select=gross')).records).toEqual([{ id: 'a', gross: 22 }]);
    });

    it('let no expression see a secret, however it asks', async () => {
      await define('vault', {
        key: text,
        pin: { type: 'secret' },
        dynamic: formula('record[record.key]'),
        whole: formula('record'),
      });
      const { record } = ok(await api.post('/data/vault', { key: 'pin', pin: 'marker' }));
      expect([record.dynamic, Object.keys(record.whole).includes('pin')]).toEqual([null, false]);
    });

    it('hold writes to validations of all six types', async () => {
      const rule = (type, more) => ({ name: type, type, message: `Broke ${type}.`, ...more });
      await define(
        'ticket',
        { low: number, high: number, stage: choice('open', 'won', 'paid'), code: text, extra: { type: 'json' } },
        [
          rule('script', { condition: 'record.low != null && record.low < 0' }),
          rule('cross_field', { fields: ['high'], condition: 'coalesce(record.high, 99) < coalesce(record.low, 0)' }),
          rule('state_machine', {
            field: 'stage',
            initialStates: ['open'],
            transitions: { open: ['won'], won: ['paid'] },
          }),
          rule('format', { field: 'code', regex: '^[A-Z]+$' }),
          rule('json_schema', { field: 'extra', schema: { type: 'object', required: ['a'] } }),
          rule('conditional', {
            when: "record.stage == 'won'",
            then: script('isBlank(record.code)', { message: 'Needs a code.' }),
          }),
          script('record.high == 13', { name: 'luck', severity: 'warning', message: 'Unlucky.' }),
        ],
      );
      const refused = await api.post('/data/ticket', { low: -1, high: -2, stage: 'paid', code: 'x', extra: {} });
      expect(refused.body.fields.map(({ field, code, message }) => `${field} ${code} ${message}`)).toEqual([
        'low rule_violation Broke script.',
        'high rule_violation Broke cross_field.',
        'stage invalid_initial_state Broke state_machine.',
        'code invalid_format Broke format.',
        'extra json_schema_violation Broke json_schema.',
      ]);
      expect(ok(await api.post('/data/ticket', { id: 't', stage: 'open', high: 13 })).warnings).toMatchObject([
        { rule: 'luck', message: 'Unlucky.' },
      ]);
      const patch = async (changes) => codes(await api.patch('/data/ticket/t', changes));
      expect([
        await patch({ stage: 'won' }),
        await patch({ stage: 'won', code: 'A' }),
        await patch({ stage: 'paid' }),
        await patch({ stage: 'open' }),
      ]).toEqual([['rule_violation'], [], [], ['invalid_transition']]);
      expect((await api.post('/data/ticket/createMany', [{}, { low: -1 }])).body.fields).toMatchObject([{ index: 1 }]);
      expect(ok(await api.get('/data/ticket')).total).toBe(1);
    });

    it("hold them to their fields' conditions and formats", async () => {
      await define('claim', {
        paid: { type: 'boolean' },
        sum: { ...number, readonlyWhen: 'record.paid == true' },
        why: { ...text, requiredWhen: 'record.paid == true' },
        origin: { ...text, readonly: true },
        mail: { type: 'email' },
        site: { type: 'url' },
      });
      expect(codes(await api.post('/data/claim', { paid: true, mail: 'a@b', site: 'nowhere' }))).toEqual([
        'required',
        'invalid_email',
        'invalid_url',
      ]);
      const { record } = ok(
        await api.post('/data/claim', { paid: true, why: 'x', sum: 1, origin: 'web', mail: 'ü@b.example' }),
      );
      ok(await api.patch(`/data/claim/${record.id}`, record));
      expect(codes(await api.patch(`/data/claim/${record.id}`, { sum: 2, origin: 'post' }))).toEqual([
        'readonly',
        'readonly',
      ]);
    });

    it('let an old record be edited beside a newer rule, but not past a lock', async () => {
      const fields = { title: text, size: number, closed: { type: 'boolean' } };
      await define('memo', fields);
      ok(
        await api.post('/data/memo/createMany', [
          { id: 'old', size: 99 },
          { id: 'shut', closed: true },
        ]),
      );
      await define('memo', fields, [script('coalesce(record.size, 0) > 9'), script('previous.closed == true')]);
      ok(await api.patch('/data/memo/old', { title: 'edited', size: 99 }));
      expect([
        outcome(await api.patch('/data/memo/old', { size: 98 })),
        outcome(await api.patch('/data/memo/shut', { title: 'x' })),
      ]).toEqual(['400 VALIDATION_FAILED', '400 VALIDATION_FAILED']);
    });

    it('refuse a write whose rule fails or would never end', async () => {
      const $defs = Object.fromEntries(
        Array.from({ length: 40 }, (_, n) => [`d${n}`, { allOf: [0, 1].map(() => ({ $ref: `#/$defs/d${n + 1}` })) }]),
      );
      const schema = { $ref: '#/$defs/d0', $defs: { ...$defs, d40: { type: 'object' } } };
      await define('trap', { size: number, extra: { type: 'json' } }, [
        script('record.size > 1'),
        { name: 's', type: 'json_schema', message: 'x', field: 'extra', schema },
      ]);
      expect((await api.post('/data/trap', {})).body.fields).toMatchObject([
        { code: 'rule_failed', message: expect.stringContaining('null') },
      ]);
      expect(codes(await api.post('/data/trap', { size: 0, extra: {} }))).toEqual(['rule_failed']);
      ok(await api.post('/data/trap', { size: 0 }));
    });
  });
}
