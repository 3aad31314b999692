import { cpus, totalmem } from 'node:os';
import { Sandbox } from '../test/support/server';
import { batches } from './batches';
import { changes } from './changes';
import { clients } from './clients';
import { cluster } from './cluster';
import { evidence } from './evidence';
import { figures } from './figures';
import { history } from './history';
import { organizations } from './organizations';
import { permissions } from './permissions';
import { proofs } from './proofs';
import { records } from './records';
import { renames } from './renames';
import { requests } from './requests';
import { rules } from './rules';
import { soak } from './soak';

const GROUPS = {
  requests,
  batches,
  history,
  cluster,
  clients,
  records,
  permissions,
  figures,
  rules,
  changes,
  renames,
  organizations,
  proofs,
  evidence,
  soak,
};

async function main() {
  const asked = process.argv.slice(2);
  const unknown = asked.find((name) => !Object.hasOwn(GROUPS, name));
  if (unknown) throw new Error(`There is no group "${unknown}". The groups are ${Object.keys(GROUPS).join(', ')}.`);
  console.log(
    `${cpus().length} x ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GiB, Node ${process.version}`,
  );
  // The soak takes ten minutes, so it runs only by name.
  for (const name of asked.length > 0 ? asked : Object.keys(GROUPS).filter((group) => group !== 'soak')) {
    const sandbox = new Sandbox();
    console.log(`\n${name}`);
    try {
      await GROUPS[name](sandbox);
    } finally {
      await sandbox.clear();
    }
  }
}

void main();
