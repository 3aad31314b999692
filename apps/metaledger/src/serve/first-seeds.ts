import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { reasonOf } from '@metaledger/event-log';
import type { MetaledgerService } from '../metaledger.service';

/** Loads an environment's seeds once for a data folder, so that a record which was deleted stays deleted. */
export async function loadFirstSeeds(
  { records, logger }: MetaledgerService,
  folder: string,
  env: string,
): Promise<void> {
  const mark = join(folder, 'seeded');
  if (existsSync(mark)) return;
  try {
    const { seeds } = await records.seed({ name: 'seed', roles: ['admin'] }, { env });
    writeFileSync(mark, '');
    logger.info({ created: seeds.reduce((sum, { created }) => sum + created, 0) }, 'loaded the seeds');
  } catch (error) {
    logger.error({ reason: reasonOf(error) }, 'cannot load the seeds');
  }
}
