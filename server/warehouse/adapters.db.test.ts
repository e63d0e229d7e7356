import { expect, test } from 'vitest';
import { DEFAULT_POLICY } from '@/engine/policy/policy';
import { histogramSql } from '@/engine/risk/warehouse/histogram-sql';
import { freePort } from '@/scripts/free-port';
import { withChecker } from '@/server/sources/sql/sql-checker';
import { ENGINES } from '@/test/engines';
import { subjectFor, VISIT_COLUMNS } from '@/test/warehouse';
import { testWarehouse } from '@/test/warehouses/suite';
import { parseAddress } from './address';
import { GuardedWarehouse } from './guarded-warehouse';

for (const [platform, start] of Object.entries(ENGINES)) testWarehouse(platform, start);

const subject = subjectFor('postgres:db.ward.visits', VISIT_COLUMNS, { columns: ['gender'] });
const countAt = (address, sql = histogramSql(subject)) =>
  withChecker((checker) =>
    new GuardedWarehouse(parseAddress(address), { ...DEFAULT_POLICY.warehouse, home: '', checker }).count(
      subject,
      sql,
    ),
  );

test('a refused query opens no connection, and a warehouse that is not there is named as such', async () => {
  const address = `postgres://user:hunter2@127.0.0.1:${await freePort()}/db`;
  await expect(countAt(address, 'SELECT gender FROM ward.visits')).rejects.toThrow('The guard refused');
  await expect(countAt(address)).rejects.toThrow('The warehouse could not be reached (ECONNREFUSED).');
  await expect(countAt(`${address}?sslrootcert=none.pem`)).rejects.toThrow('none.pem');
  await expect(countAt('duckdb:none.duckdb')).rejects.toThrow('none.duckdb');
});

test.each([
  'oracle://u:hunter2@h/db',
  'postgres://u:hunter2/x@h/db',
  'postgres://u:1#hunter2@h/db',
  'postgres://u:1?hunter2@h/db',
  'hunter2',
])('the address %s is refused without being repeated', (address) => {
  expect(() => parseAddress(address)).toThrow('not the address of a warehouse');
  expect(() => parseAddress(address)).not.toThrow('hunter2');
});
