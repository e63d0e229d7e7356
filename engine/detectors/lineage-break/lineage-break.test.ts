import { testDetector } from '@/test/detector-tester';
import { chart, table } from '@/test/records';
import { lineageBreak } from './lineage-break';

const reader = table('b', 'total', { from: { total: 'a/total' } });

testDetector(lineageBreak, {
  quiet: {
    'healthy lineage': { records: [table('a', 'total'), reader], baseline: [table('a', 'total'), reader] },
    'a deleted table that nothing reads': [table('a', 'total', { removed: true })],
    'a deleted table that only a deleted table reads': [
      table('a', 'total', { removed: true }),
      table('b', 'id', { removed: true, reads: ['a'] }),
    ],
    'a deleted dbt node whose table lives on': [
      table('dbt:db.a', 'id', { removed: true, sibling: 'db.a' }),
      table('db.a', 'id', { reads: ['dbt:db.a'] }),
      table('c', 'id', { reads: ['dbt:db.a'] }),
    ],
    'a dropped column, which is schema drift': {
      records: [table('a', 'id'), reader],
      baseline: [table('a', 'id, total'), reader],
    },
  },

  fires: {
    'a soft-deleted upstream, once for all its readers': {
      records: [table('a', 'total', { removed: true }), reader, table('c', 'id', { reads: ['a'] })],
      findings: [
        {
          severity: 'high',
          asset: 'a',
          columns: [],
          affected: ['b/total', 'c'],
          proof: ['a/total > b/total', 'a > c'],
        },
      ],
    },
    'a deleted table behind a live dbt source': {
      records: [
        table('db.a', 'id', { removed: true }),
        table('dbt:db.a', 'id', { sibling: 'db.a' }),
        table('dbt:db.m', 'id', { reads: ['dbt:db.a'] }),
      ],
      findings: [{ asset: 'db.a', affected: ['dbt:db.m'] }],
    },
    'a deleted table, critical where a chart depends on it': {
      records: [table('a', 'total', { removed: true }), reader, chart('Sales', ['b/total'])],
      findings: [{ severity: 'critical', asset: 'a', affected: ['b/total'] }],
    },
    'a table that is gone, and that the baseline has since forgotten': {
      baseline: [reader],
      earlier: [{ asset: 'a', columns: [] }],
      records: [reader],
      findings: [{ asset: 'a' }],
    },
    'a table that was in the baseline and is gone, once for all its columns': {
      baseline: [table('a', 'total'), reader],
      records: [reader],
      findings: [{ asset: 'a', columns: [], affected: ['b/total'] }],
    },
  },

  notChecked: {
    'an upstream that was never ingested': { records: [reader], reasons: ['1 upstream was never ingested'] },
    'an edge from a column that the schema lacks': {
      records: [table('a', 'id'), reader],
      reasons: ['1 edge names a column'],
    },
  },
});
