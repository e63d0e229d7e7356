import { expect, test } from 'vitest';
import { suggestName } from './suggest-name';

test.each([
  [['warehouse-2026.03.json.gz'], '', 'warehouse-2026.03'],
  [['01-definitions.json', '02-data.json'], '', 'DataHub export'],
  [['sales_prod_1.json', 'sales_prod_2.json', 'manifest.json'], '', 'sales_prod'],
  [
    ['catalog.json', 'manifest.json'],
    '{"metadata": {"project_name": "shop"}, "nodes": {"model.utils.a"',
    'shop',
  ],
  [['manifest.json'], '{"metadata": {}, "nodes": {"seed.shop.orders": {', 'shop'],
  [['manifest.json.gz'], '\x1f\x8b', 'dbt project'],
])('%j is named after what it holds', async (names, content, expected) => {
  expect(await suggestName(names.map((name) => new File([content], name)))).toBe(expected);
});
