import { print, printJson, safe } from '../../terminal/terminal';
import { connect, type ServerOptions } from '../server';

export async function seed(options: ServerOptions & { env: 'prod' | 'dev' | 'test'; dryRun?: boolean }): Promise<void> {
  const { env, dryRun } = options;
  const reply = await connect(options).post('/seed', { query: { env, dryRun } });
  if (options.json) {
    printJson(reply);
    return;
  }
  for (const { name, created, updated, unchanged, skipped } of reply.seeds) {
    const counts = `${created} created, ${updated} updated, ${unchanged} unchanged`;
    print(`${safe(name)}: ${skipped === undefined ? counts : `skipped. ${safe(skipped)}`}`);
  }
  if (reply.seeds.length === 0) print(`No served seed is for ${env}.`);
  if (dryRun) print('Nothing was changed.');
}
