import { expect } from 'vitest';
import { DAY } from '@/engine/base/duration';
import { testDetector } from '@/test/detector-tester';
import { aspects, chart, inVersion, table, typed, user } from '@/test/records';
import { schemaDrift } from './schema-drift';

const now = Date.UTC(2026, 6, 1);
const ana = aspects(user('ana'), { corpUserInfo: { displayName: 'Ana Silva' } });
const version = (number, daysAgo, records, actor = 'ana') =>
  inVersion(number, now - daysAgo * DAY, actor, records);
const orders = (columns) => table('orders', columns);
const at = (...records) => ({ records: [ana, ...records], now });
const first = version(1, 400, orders('id, total, note'));
const sales = chart('Sales', ['orders/total']);

testDetector(schemaDrift, {
  quiet: {
    'a column that was dropped long ago, and that nothing names': at(
      first,
      version(2, 90, orders('id, note')),
    ),
    'an old narrowing, which its readers have lived with': at(
      version(1, 400, table('orders', null, typed({ total: 'VARCHAR(100)' }))),
      version(2, 90, table('orders', null, typed({ total: 'VARCHAR(10)' }))),
      sales,
    ),
    'a column that was dropped and put back': at(
      first,
      version(2, 5, orders('id, note')),
      version(3, 4, orders('id, total, note')),
      sales,
    ),
    'a column that came and went within the month': at(
      first,
      version(2, 5, orders('id, total, note, scratch')),
      version(3, 4, orders('id, total, note')),
    ),
    'history, where there is a baseline': {
      ...at(first, version(2, 3, orders('id, note'))),
      baseline: [orders('id, note')],
    },
  },
  fires: {
    'a recent drop, with who and when, though later versions followed': {
      ...at(
        first,
        version(2, 3, orders('id, note')),
        version(3, 1, orders('id, note "Free text"'), 'bo'),
        sales,
      ),
      findings: [
        {
          severity: 'critical',
          columns: ['total'],
          summary: expect.stringContaining('Ana Silva sent the change to DataHub on 2026-06-28.'),
        },
      ],
    },
    'an old drop that a chart still names': {
      ...at(first, version(2, 200, orders('id, note'), '__datahub_system'), sales),
      findings: [{ severity: 'critical', summary: expect.stringContaining('Ingestion sent the change') }],
    },
    'a change between versions that are not neighbours, without naming anyone': {
      ...at(first, version(5, 3, orders('id, note'))),
      findings: [{ severity: 'low', summary: expect.stringContaining('on or before 2026-06-28') }],
    },
    'a version whose stamp was left from the one before, without naming anyone': {
      ...at(
        first,
        version(2, 9, orders('id, total, note, more')),
        version(3, 9, orders('id, note, more')),
        sales,
      ),
      findings: [{ summary: expect.not.stringContaining('DataHub') }],
    },
    'one finding for a drop that a copy followed': {
      ...at(
        first,
        version(2, 3, orders('id, note')),
        version(1, 400, table('mart', 'id, total', { reads: ['orders'] })),
        version(2, 2, table('mart', 'id', { reads: ['orders'] })),
      ),
      findings: [
        { asset: 'orders', summary: expect.stringContaining('The change has reached Snowflake mart') },
      ],
    },
    'a change since the baseline, with who and when': {
      ...at(version(8, 1, orders('id'))),
      baseline: [version(7, 50, orders('id, total'))],
      findings: [{ summary: expect.stringContaining('Ana Silva sent the change to DataHub on 2026-06-30.') }],
    },
  },
  notChecked: {
    'a schema with one version': { ...at(first), reasons: ['no earlier schema'] },
    'a recent version whose predecessor is not kept': {
      ...at(version(4, 2, orders('id'))),
      reasons: ['no earlier schema'],
    },
    'a schema that is only stated twice': {
      ...at(orders('id, total'), orders('id')),
      reasons: ['no earlier schema'],
    },
    'versions that end within the month': {
      ...at(version(8, 2, orders('id')), version(9, 1, orders('id, note'))),
      reasons: ['do not cover the last 30 days'],
    },
  },
});
