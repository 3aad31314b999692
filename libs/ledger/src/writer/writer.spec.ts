import { join } from 'node:path';
import { Test } from '@nestjs/testing';
import { Catalog } from '@metaledger/catalog';
import { EVENT_LOG, openLog } from '@metaledger/event-log';
import { Overloaded } from '@metaledger/platform';
import { AppModule } from '../../../../apps/metaledger/src/app.module';
import { useSandbox } from '../../../../test/support/server';
import { dataset, object, page } from '../../../catalog/src/testing/bodies';
import { ADMIN, save } from '../../../catalog/src/testing/given';
import { MOST_WAITING, Writer } from './writer';

const sandbox = useSandbox();

async function open() {
  const log = await openLog(`sqlite:${join(sandbox.folder(), 'log.db')}`);
  const node = await Test.createTestingModule({ imports: [AppModule.register({ data: sandbox.folder() }, [])] })
    .overrideProvider(EVENT_LOG)
    .useValue(log)
    .compile();
  sandbox.defer(() => node.close());
  const submit = (step) => node.get(Writer).submit({ caller: ADMIN, dryRun: false, command: step() });
  return { log, catalog: node.get(Catalog), submit };
}

it('decides waiting commands in turn, appends them together, and shows none before it is durable', async () => {
  const { log, catalog, submit } = await open();
  const append = log.append.bind(log);
  const appends = [];
  log.append = (stream, after, records) => {
    appends.push([records.length, catalog.names('object').size]);
    return append(stream, after, records);
  };
  const results = await Promise.allSettled(
    [
      save('dataset', dataset('early', 'deal')),
      save('object', object('deal')),
      save('dataset', dataset('late', 'deal')),
    ].map(submit),
  );
  expect(results).toMatchObject([
    { reason: { code: 'INVALID_METADATA' } },
    { value: { seq: 2 } },
    { value: { seq: 3 } },
  ]);
  expect(appends).toEqual([[2, 0]]);
});

it('bounds the commands that wait, and takes more once they are done', async () => {
  const { submit } = await open();
  const results = await Promise.allSettled(
    Array.from({ length: MOST_WAITING + 1 }, (_, n) => submit(save('page', page(`p${n}`)))),
  );
  expect(results.filter(({ status }) => status === 'rejected')).toEqual([
    { status: 'rejected', reason: expect.any(Overloaded) },
  ]);
  expect((await submit(save('page', page('more')))).seq).toBe(MOST_WAITING + 2);
});
