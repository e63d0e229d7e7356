import { testDetector } from '@/test/detector-tester';
import { chart, job, table } from '@/test/records';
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
    'a dropped column that nothing reads': {
      records: [table('a', 'total'), reader],
      baseline: [table('a', 'total, note'), reader],
    },
    'a column that only changed case': {
      records: [table('a', 'TOTAL'), reader],
      baseline: [table('a', 'total'), reader],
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
    'a dropped column, critical where a chart depends on it': {
      baseline: [table('a', 'id, total'), reader],
      records: [
        table('a', 'id'),
        reader,
        table('c', 'sum', { from: { sum: 'a/TOTAL' } }),
        chart('Sales', ['b/total']),
      ],
      findings: [
        {
          severity: 'critical',
          asset: 'a',
          columns: ['total'],
          affected: ['b/total', 'c/sum'],
          proof: ['a > b', 'a > c'],
        },
      ],
    },
    'a dropped column that the dbt node still lists': {
      baseline: [table('a', 'id, total'), table('dbt:a', 'id, total', { sibling: 'a' }), reader],
      records: [table('a', 'id'), table('dbt:a', 'id, total', { sibling: 'a' }), reader],
      findings: [{ asset: 'a', columns: ['total'], affected: ['b/total'] }],
    },
    'a dropped column that a job reads': {
      baseline: [table('a', 'id, total')],
      records: [
        table('a', 'id'),
        table('b', 'total'),
        job('nightly', 'load', { inputs: ['a'], outputs: ['b'], from: { total: 'a/total' } }),
      ],
      findings: [{ proof: ['a > load > b'] }],
    },
    'a dropped column that the baseline has since forgotten': {
      baseline: [table('a', 'id'), reader],
      earlier: [{ asset: 'a', columns: ['total'] }],
      records: [table('a', 'id'), reader],
      findings: [{ columns: ['total'] }],
    },
    'a table that was in the baseline and is gone, once for all its columns': {
      baseline: [table('a', 'total'), reader],
      records: [reader],
      findings: [{ asset: 'a', columns: [], affected: ['b/total'] }],
    },
  },

  notChecked: {
    'an upstream that was never ingested': { records: [reader], reasons: ['1 upstream was never ingested'] },
    'a missing column with no baseline': {
      records: [table('a', 'id'), reader],
      reasons: ['1 edge names a column', 'no baseline'],
    },
    'a missing column that the baseline lacks too': {
      records: [table('a', 'id'), reader],
      baseline: [table('a', 'id')],
      reasons: ['1 edge names a column'],
    },
    'an upstream that lost its whole schema': {
      records: [table('a'), reader],
      baseline: [table('a', 'total')],
      reasons: ['no schema any more'],
    },
  },
});
