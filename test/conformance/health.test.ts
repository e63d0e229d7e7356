import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { DAY, HOUR } from '@/engine/base/duration';
import { indexByUrn, placeName } from '@/engine/catalog/place-name';
import { lineamentJson } from '../cli';
import { aspects, changedAt, takenAt } from '../records';
import { createScratch } from '../scratch';
import { CATALOG_NAMES, CATALOGS, PUBLIC_DATA, readJson, recordsOf } from './public-data';

const DETECTORS = ['freshness-violation', 'silent-duplicate', 'schema-drift', 'lineage-break'];
const PROJECTS = join(PUBLIC_DATA, 'data', 'dbt');
const scratch = createScratch();
afterAll(scratch.remove);

async function scan(from, baseline = from) {
  const report = await lineamentJson(['scan', '--from', from, '--baseline', baseline]);
  const assets = indexByUrn(report.assets);
  expect(report.notChecked.filter(({ reason }) => reason.includes('proof'))).toEqual([]);
  return report.findings
    .filter(({ detector }) => DETECTORS.includes(detector))
    .map((finding) => ({ ...finding, affected: finding.affected.map((place) => placeName(place, assets)) }));
}
const headlines = (findings) => findings.map(({ severity, title }) => `${severity}: ${title}`);

// These are the two sources that dbt's own check, as those exports record it, did not pass.
const PAGILA = ['high: address has not changed for 3 days', 'medium: category has not changed for 8 days'];
const STALE = { 'dbt.json': PAGILA, 'dbt_non_incremental.json': PAGILA, 'dbt_siblings.json': PAGILA };

test.each([
  ...CATALOG_NAMES.map((name) => [name, CATALOGS]),
  ...readdirSync(PROJECTS).map((name) => [name, PROJECTS]),
])(
  '%s has no duplicates, no drift from itself, and only the stale tables that dbt saw',
  async (name, folder) => {
    expect(headlines(await scan(join(folder, name)))).toEqual(STALE[name] ?? []);
  },
);

describe('the showcase, with a fault put in,', () => {
  const SHOWCASE = join(CATALOGS, 'showcase-ecommerce');
  const records = recordsOf('showcase-ecommerce');
  const urnOf = (platform, name) => `urn:li:dataset:(urn:li:dataPlatform:${platform},b2fd91.${name},PROD)`;
  const orders = (platform) => urnOf(platform, 'order_entry_db.order_entry.orders');
  const fieldsOf = (urn) => {
    const { aspect } = records.findLast(
      (record) => record.entityUrn === urn && record.aspectName === 'schemaMetadata',
    );
    return (aspect.json ?? JSON.parse(aspect.value)).fields;
  };
  const scanWith = (name, ...more) =>
    scan(scratch.write(`${name}.json`, [...records, ...more.flat()]), SHOWCASE);

  test('has a dropped join column break order_details', async () => {
    const fields = fieldsOf(orders('snowflake')).filter(
      ({ fieldPath }) => fieldPath !== 'billing_address_id',
    );
    const findings = await scanWith('dropped', aspects(orders('snowflake'), { schemaMetadata: { fields } }));
    expect(headlines(findings)).toEqual(['critical: ORDERS.billing_address_id was dropped']);
    expect(findings[0].affected[0]).toBe('Snowflake ORDER_DETAILS');
  });

  test('has a total that loses its cents followed into the warehouse', async () => {
    const fields = fieldsOf(orders('postgres')).map((field) =>
      field.fieldPath === 'order_total' ? { ...field, nativeDataType: 'BIGINT' } : field,
    );
    const findings = await scanWith('narrowed', aspects(orders('postgres'), { schemaMetadata: { fields } }));
    expect(headlines(findings)).toEqual(['medium: orders.order_total narrowed to BIGINT']);
    expect(findings[0].affected).toContain('Snowflake ORDER_DETAILS.order_total');
  });

  test('has a copy with no lineage found, and its Snowflake original kept', async () => {
    const copy = urnOf('snowflake', 'order_entry_db.analytics.orders_bak');
    const findings = await scanWith(
      'copied',
      aspects(copy, { schemaMetadata: { fields: fieldsOf(orders('snowflake')) } }),
    );
    expect(findings.map(({ affected }) => affected)).toEqual([['Snowflake orders_bak', 'Snowflake ORDERS']]);
  });

  test('has a stopped source reported once, with the tables below it', async () => {
    const now = Date.UTC(2026, 0);
    const stopped = [
      orders('postgres'),
      orders('snowflake'),
      urnOf('snowflake', 'order_entry_db.analytics.order_details'),
    ];
    const loads = [
      ...stopped.map((urn) => aspects(urn, changedAt(now - 40 * DAY))),
      aspects(urnOf('postgres', 'order_entry_db.order_entry.customers'), changedAt(now - HOUR / 6)),
    ];
    expect((await scanWith('stopped', takenAt(now, loads))).map(({ affected }) => affected)).toEqual([
      ['Postgres orders', 'Snowflake ORDERS', 'Snowflake ORDER_DETAILS'],
    ]);
  });
});

test('a column renamed in a seed of the Stripe project is one finding', async () => {
  const folder = join(PROJECTS, 'stripe-postgres-v12');
  const catalog = readJson(join(folder, 'catalog.json'));
  const [, seed] = Object.entries(catalog.nodes).find(([id]) => /^seed\..*\.charge_data$/.test(id));
  seed.columns.amount.name = 'amount_cents';
  scratch.write('catalog.json', catalog);
  const findings = await scan(
    scratch.write('manifest.json', readJson(join(folder, 'manifest.json'))),
    folder,
  );
  expect(findings.map(({ title }) => title)).toEqual(['charge_data.amount looks renamed to amount_cents']);
  expect(findings[0].affected).toContain('dbt stg_stripe__charge.amount');
});
