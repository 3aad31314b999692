import { complain } from '../terminal/terminal';

/** What Kubernetes and Docker links put into `<NAME>_PORT` for a service of that name. */
const SERVICE_LINK = /^(tcp|udp|sctp):\/\//;

/** These have a meaning when they are empty. */
const MAY_BE_EMPTY = /^METALEDGER_(DATASOURCE_HOSTS|SECRET_.*)$/;

/** Removes the variables that nobody meant as settings. Compose and systemd give an unset one as empty. */
export function tidyEnvironment(environment: NodeJS.ProcessEnv): void {
  for (const [name, value] of Object.entries(environment)) {
    if (name.startsWith('METALEDGER_') && value === '' && !MAY_BE_EMPTY.test(name))
      Reflect.deleteProperty(environment, name);
  }
  if (!SERVICE_LINK.test(environment.METALEDGER_PORT ?? '')) return;
  complain('Warning: passed over METALEDGER_PORT, which holds the address of a Kubernetes Service and not a port.');
  delete environment.METALEDGER_PORT;
}
