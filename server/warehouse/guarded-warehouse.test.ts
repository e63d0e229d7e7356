import { afterAll, expect, test } from 'vitest';
import { DEFAULT_POLICY } from '@/engine/policy/policy';
import { describeCost } from '@/engine/risk/warehouse/cost';
import { histogramSql } from '@/engine/risk/warehouse/histogram-sql';
import { SqlChecker } from '@/server/sources/sql/sql-checker';
import { subjectFor } from '@/test/warehouse';
import { loadDriver } from './adapters/load-driver';
import { GuardedWarehouse } from './guarded-warehouse';

const checker = new SqlChecker();
afterAll(() => checker.close());

const subject = subjectFor('bigquery:project.ward.visits', 'gender', { columns: ['gender'] });

/** What happens, in order, on a warehouse whose dry run gives these bytes. */
async function countWith(bytes) {
  const events = [];
  const connection = {
    estimate: async () => bytes,
    async run(_sql, { maxBytes }) {
      events.push(`It ran with a cap of ${maxBytes}.`);
      return [[5, 2]];
    },
  };
  const options = {
    ...DEFAULT_POLICY.warehouse,
    checker,
    onEstimate: (cost) => events.push(describeCost(cost)),
  };
  await new GuardedWarehouse({ billsByBytes: true, connect: async () => connection }, options)
    .count(subject, histogramSql(subject))
    .catch(({ message }) => events.push(message));
  return events;
}

test.each([
  [1_234_000_000, 'The query reads 1.23 GB.'],
  [100e9, 'The query reads 100 GB.'],
  [0, 'The query reads 0 bytes.'],
  [null, 'does not say how much'],
])('a dry run of %s bytes is told first, and the query runs under the cap', async (bytes, said) => {
  expect(await countWith(bytes)).toEqual([
    expect.stringContaining(said),
    'It ran with a cap of 100000000000.',
  ]);
});

test('a query over the cap is not sent', async () => {
  expect(await countWith(999.9e9)).toEqual([
    "The query would read 1 TB, and the policy's warehouse.maxGigabytes allows 100 GB a query.",
  ]);
});

test('a driver that is missing is named, with how to get it', () => {
  expect(() => loadDriver('@absent/driver/promise', 'Absent')).toThrow('Run `npm install @absent/driver` in');
});
