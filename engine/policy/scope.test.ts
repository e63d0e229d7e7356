import { expect, test } from 'vitest';
import { catalogOf, table } from '@/test/records';
import { DEFAULT_POLICY } from './policy';
import { outOfScope } from './scope';

const catalog = catalogOf(['powerbi:sales.report', 'mssql:erp.dbo.orders'].map((name) => table(name, 'id')));

test.each([
  ['Power BI', ['mssql']],
  ['POWER_BI', ['mssql']],
  ['SQL Server', ['powerbi']],
  ['mssql', ['powerbi']],
])('a scope of %s leaves out %j', (platform, leftOut) => {
  const assets = outOfScope(catalog, { ...DEFAULT_POLICY.scope, platforms: [platform] });
  expect([...assets].map((asset) => asset.platform)).toEqual(leftOut);
});
