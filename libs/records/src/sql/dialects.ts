import type { Dialect } from '@metaledger/datasources';
import type { Table } from '../columns/table';
import type { CalculationSql, ValueSql } from './conditions';
import { postgresCalculations } from './postgres-calculations';
import { postgresValues } from './postgres-values';
import { sqliteCalculations } from './sqlite-calculations';
import { sqliteValues } from './sqlite-values';

/** All that the databases write differently in a query. Another database is another entry. */
const DIALECTS: Record<Dialect['name'], { values: ValueSql; calculations: CalculationSql }> = {
  postgres: { values: postgresValues, calculations: postgresCalculations },
  sqlite: { values: sqliteValues, calculations: sqliteCalculations },
};

export const valuesOf = ({ dialect }: Pick<Table, 'dialect'>): ValueSql => DIALECTS[dialect.name].values;

export const calculationsOf = ({ dialect }: Pick<Table, 'dialect'>): CalculationSql =>
  DIALECTS[dialect.name].calculations;
