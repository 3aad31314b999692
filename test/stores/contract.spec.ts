import { randomUUID } from 'node:crypto';
import {
  AppendConflict,
  chain,
  EMPTY,
  hashOf,
  openLog,
  recordsLessErased,
  recordsOf,
  Verifier,
  verify,
  type Head,
} from '@metaledger/event-log';
import { describeIf } from '../support/programs';
import { eventually, useSandbox } from '../support/server';
import { STORES } from '../support/stores';
import { chainOf } from './records';

const sandbox = useSandbox();
const realServer = process.env.METALEDGER_TEST_EVENTSTORE;
const WHOLE = { payloads: true };

const subjects = [
  ...STORES.map(({ kind, available, create }) => ({
    kind,
    available,
    async prepare() {
      const url = await create(sandbox);
      return () => openLog(url);
    },
  })),
  {
    kind: 'a real EventStoreDB',
    available: realServer,
    async prepare() {
      const url = `${realServer}${realServer.includes('?') ? '&' : '?'}streamPrefix=test-${randomUUID()}`;
      return () => openLog(url);
    },
  },
];

for (const { kind, available, prepare } of subjects) {
  describeIf(available)(`the log on ${kind}`, () => {
    let open;
    let log;

    beforeEach(async () => {
      const connect = await prepare();
      open = async () => {
        const opened = await connect();
        sandbox.defer(() => opened.close());
        return opened;
      };
      // Opening several at once is what nodes that start together do.
      [log] = await Promise.all([open(), open(), open()]);
    });

    it('starts empty', async () => {
      expect(await log.head('catalog')).toEqual(EMPTY);
      expect(await log.read('catalog', 1, 10, WHOLE)).toEqual([]);
    });

    it('gives back the very bytes that it took, to another connection', async () => {
      const records = chainOf(EMPTY, [['{"a":"é\\u0000😀\'); --"}', '{"b":2}'], [], ['{}']]);
      await log.append('catalog', EMPTY, records);
      expect(await (await open()).read('catalog', 1, 10, WHOLE)).toEqual(records);
    });

    it('reads a range, chosen places, and headers alone', async () => {
      const records = chainOf(EMPTY, Array(6).fill(['{"n":1}']));
      await log.append('catalog', EMPTY, records);
      expect(await log.read('catalog', 3, 2, WHOLE)).toEqual(records.slice(2, 4));
      expect(await log.readAt('catalog', [1, 2, 5, 9], WHOLE)).toEqual([records[0], records[1], records[4]]);
      expect(await log.read('catalog', 6, 5, { payloads: false })).toEqual([
        { ...records[5], payload: Buffer.alloc(0) },
      ]);
      expect(await log.read('catalog', 7, 5, WHOLE)).toEqual([]);
      expect(await log.head('catalog')).toEqual({ seq: 6, hash: records[5].hash });
    });

    it('is left as it was by a trial write', async () => {
      const records = chainOf(EMPTY, [['{}']]);
      await log.assertWritable('catalog', 0);
      await log.append('catalog', EMPTY, records);
      await log.assertWritable('catalog', 100_000);
      expect(await log.read('catalog', 1, 10, WHOLE)).toEqual(records);
    });

    it('keeps streams apart', async () => {
      await log.append('tokens', EMPTY, chainOf(EMPTY, [[]]));
      expect([(await log.head('tokens')).seq, (await log.head('catalog')).seq]).toEqual([1, 0]);
    });

    it.each([
      ['behind the head', () => EMPTY],
      ['past the head', (head) => ({ ...head, seq: 5 })],
      ['at the head, under another hash', (head) => ({ ...head, hash: EMPTY.hash })],
    ])('refuses an append %s, and writes none of it', async (_, expected: (head: Head) => Head) => {
      const [first] = chainOf(EMPTY, [[]]);
      await log.append('catalog', EMPTY, [first]);
      await expect(log.append('catalog', expected(first), chainOf(expected(first), [[], []]))).rejects.toThrow(
        AppendConflict,
      );
      expect((await log.head('catalog')).seq).toBe(1);
    });

    it('never writes a repeated append twice', async () => {
      const records = chainOf(EMPTY, [['{}'], ['{}']]);
      await log.append('catalog', EMPTY, records);
      await log.append('catalog', EMPTY, records).catch((error) => expect(error).toBeInstanceOf(AppendConflict));
      expect(await log.read('catalog', 1, 10, WHOLE)).toEqual(records);
    });

    it('keeps one gap-free chain under racing writers', async () => {
      const write = async () => {
        const own = await open();
        for (let written = 0; written < 10;) {
          const head = await own.head('catalog');
          try {
            await own.append('catalog', head, [chain(head, new Date().toISOString(), { events: [] }).record]);
            written++;
          } catch (error) {
            if (!(error instanceof AppendConflict)) throw error;
          }
        }
      };
      await Promise.all([write(), write(), write(), write()]);
      expect((await verify(recordsOf(log, 'catalog'))).seq).toBe(40);
    });

    it('takes records of many megabytes, and pages them by size', async () => {
      const large = (letter) => Array(10).fill(JSON.stringify({ text: letter.repeat(300_000) }));
      const records = chainOf(EMPTY, [['{}'], large('a'), large('b'), ['{}']]);
      await log.append('catalog', EMPTY, records);
      expect((await log.read('catalog', 1, 10, WHOLE)).map(({ seq }) => seq)).toEqual([1, 2, 3]);
      expect((await log.readAt('catalog', [2, 3, 4], WHOLE)).map(({ seq }) => seq)).toEqual([2, 3]);
      expect((await log.read('catalog', 1, 10, { payloads: false })).map(({ header }) => header)).toEqual(
        records.map(({ header }) => header),
      );
      expect(await verify(recordsOf(log, 'catalog'))).toEqual({ seq: 4, hash: records[3].hash });
    });

    it('erases the bodies that it is told to, or says that it cannot, and changes no header', async () => {
      const [secret, large] = ['{"key":"marker"}', JSON.stringify({ text: 'marker'.repeat(400_000) })];
      const records = chainOf(EMPTY, [['{"a":1}', secret, '{"b":2}'], [large, '{}'], [secret], ['{}']]);
      const bodies = [
        { hash: hashOf(secret), seqs: [1] },
        { hash: hashOf(large), seqs: [2] },
        { hash: hashOf('{}'), seqs: [4] },
      ];
      const { record: erasure } = chain(records[3], '2026-01-01T00:00:00.000Z', {
        events: [{ event: 'BodiesErased', bodies }],
      });
      await log.append('catalog', EMPTY, [...records, erasure]);
      await log.append('secrets', EMPTY, chainOf(EMPTY, [[secret]]));
      const [other, isPhysical] = [await open(), log.kind !== 'eventstoredb'];
      const erase = (by) => by.erase('catalog', [{ seq: 5, bodies }]);
      expect([...(await Promise.all([log, other].map(erase))), await erase(log)]).toEqual(Array(3).fill(isPhysical));

      const gone = '{"erased":5}';
      const erased = [`{"a":1}\n${gone}\n{"b":2}`, `${gone}\n{}`, secret, gone, ''].map((text, at) => ({
        ...[...records, erasure][at],
        payload: Buffer.from(text),
      }));
      const read = async (all) => {
        const found = [];
        for await (const record of all) found.push({ ...record, payload: hashOf(record.payload) });
        return found;
      };
      expect(await read(recordsOf(other, 'catalog'))).toEqual(await read(isPhysical ? erased : [...records, erasure]));
      expect(await read(recordsLessErased(other, 'catalog'))).toEqual(await read(erased));
      expect(String((await other.read('secrets', 1, 1, WHOLE))[0].payload)).toBe(secret);
      const verifier = new Verifier();
      expect(await verify(recordsOf(other, 'catalog'), verifier)).toEqual({ seq: 5, hash: erasure.hash });
      expect(verifier.bodies).toEqual(isPhysical ? { erased: 3, stillStored: 0 } : { erased: 0, stillStored: 3 });
      await log.append('catalog', erasure, chainOf(erasure, [[secret]]));
    });

    it("tells a watcher of another connection's appends", async () => {
      let hints = 0;
      sandbox.defer((await open()).watch('catalog', () => hints++));
      await eventually(() => expect(hints).toBeGreaterThan(0));
      const before = hints;
      await log.append('catalog', EMPTY, chainOf(EMPTY, [[]]));
      await eventually(() => expect(hints).toBeGreaterThan(before));
    });
  });
}
