import { quote } from '@metaledger/json';
import type { Flaw } from '../../findings/finding';
import { type DatasourceBody, driverIdOf } from './datasource-shape';

/** Warns of a datasource that this service keeps, but cannot connect to. */
export function driverUnavailable({ driver }: DatasourceBody): Flaw[] {
  const id = driverIdOf(driver);
  if (id !== undefined && id !== 'mysql') return [];
  return [
    {
      rule: 'driver-unavailable',
      severity: 'warning',
      path: 'driver',
      message: `This service cannot connect with the driver ${quote(driver)}, so its objects serve no records here.`,
      hint: 'The drivers are sqlite, postgres and memory.',
      misspelling: { name: driver, among: () => ['sqlite', 'postgres', 'memory'] },
    },
  ];
}
