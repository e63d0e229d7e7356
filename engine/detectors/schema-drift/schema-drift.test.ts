import { expect } from 'vitest';
import { testDetector } from '@/test/detector-tester';
import { chart, job, table, typed } from '@/test/records';
import { schemaDrift } from './schema-drift';

const reader = table('b', 'total', { from: { total: 'a/total' } });
/** Table `a` before and after, with the same others around it. */
const change = (before, after, ...others) => {
  const state = (columns) => [
    typeof columns === 'string' ? table('a', columns) : table('a', null, typed(columns)),
    ...others,
  ];
  return { baseline: state(before), records: state(after) };
};
const suppress = (column) => ({
  exceptions: [{ action: 'suppress', detector: 'schema-drift', asset: 'a', column, reason: 'Planned' }],
});

testDetector(schemaDrift, {
  quiet: {
    'an added column': change('id, total', 'id, note, total', reader),
    'another order and letter case': change('id, total', 'TOTAL, ID', reader),
    'a wider type, and another spelling of one': change(
      { code: 'varchar(3)', total: 'INT' },
      { code: 'varchar(4)', total: 'NUMBER(38,0)' },
      reader,
    ),
    'v2 paths in place of plain ones': change('total', '[version=2.0].[type=string].total'),
    'a column that only the dbt node stops listing': {
      baseline: [table('a', 'id'), table('dbt:a', 'id, total', { sibling: 'a' })],
      records: [table('a', 'id'), table('dbt:a', 'id', { sibling: 'a' })],
    },
    'a deleted table, which is broken lineage': {
      baseline: [table('a', 'id, total'), reader],
      records: [table('a', 'id', { removed: true }), reader],
    },
    'a suppressed column that is gone': { ...change('id, total', 'id', reader), policy: suppress('TOTAL') },
    'a suppressed column that is narrowed': {
      ...change({ total: 'varchar(9)' }, { total: 'varchar(3)' }),
      policy: suppress('total'),
    },
  },

  fires: {
    'a dropped column, with everything that depends on it and nothing else': {
      ...change(
        'id, total',
        'id',
        reader,
        table('c', 'sum', { from: { sum: 'a/TOTAL' } }),
        table('d', 'id', { from: { id: 'a/id' } }),
        chart('Sales', ['b/total']),
      ),
      findings: [
        {
          severity: 'critical',
          asset: 'a',
          columns: ['total'],
          summary:
            'total was dropped from Snowflake a. Snowflake b and Snowflake c still read it. It reaches 1 report or model.',
          affected: ['b/total', 'c/sum', 'Sales'],
          proof: ['a > b', 'a > c', 'c/sum', 'b/total > Sales'],
        },
      ],
    },
    'a dropped column that nothing reads': {
      ...change('id, total, note', 'id, total', reader),
      findings: [{ severity: 'low', columns: ['note'], affected: [], proof: ['a'], rank: { reach: 0 } }],
    },
    'a dropped column whose table is read with no column lineage': {
      ...change('id, total', 'id', table('b', 'x', { reads: ['a'] })),
      findings: [
        { severity: 'medium', affected: [], summary: expect.stringContaining('Snowflake b may read it') },
      ],
    },
    'a narrowing that its copy has followed, once, as far as column lineage goes': {
      ...Object.fromEntries(
        Object.entries({ baseline: 'varchar(9)', records: 'varchar(3)' }).map(([state, code]) => [
          state,
          [
            table('a', null, typed({ code })),
            table('b', null, { ...typed({ code }), from: { code: 'a/code' } }),
            table('c', 'code', { from: { code: 'b/code' } }),
            table('d', 'x', { reads: ['c'] }),
          ],
        ]),
      ),
      findings: [
        {
          summary: expect.stringContaining(
            'The change has reached Snowflake b. Snowflake c reads it. Snowflake d may read it',
          ),
          proof: ['a/code > b/code > c/code'],
        },
      ],
    },
    'a dropped column that a job reads': {
      ...change(
        'id, total',
        'id',
        table('b', 'total'),
        job('nightly', 'load', { inputs: ['a'], outputs: ['b'], from: { total: 'a/total' } }),
      ),
      findings: [{ severity: 'high', proof: ['a > load > b', 'b/total'] }],
    },
    'a dropped column that the dbt node still lists': {
      ...change('id, total', 'id', table('dbt:a', 'id, total', { sibling: 'a' }), reader),
      findings: [{ asset: 'a', columns: ['total'], affected: ['b/total'] }],
    },
    'a dropped column whose edge ingestion has wiped': {
      baseline: [table('a', 'id, total'), reader],
      records: [table('a', 'id'), table('b', 'total', { reads: ['a'] })],
      findings: [{ severity: 'high', affected: ['b/total'] }],
    },
    'a dropped column whose reader has moved on': {
      baseline: [table('a', 'id, total'), reader],
      records: [table('a', 'id'), table('b', 'total', { from: { total: 'a/id' } })],
      findings: [{ severity: 'low', affected: [] }],
    },
    'a drop that its copy has followed, once': {
      baseline: [
        table('a', 'id, total'),
        table('b', 'id, total', { from: { total: 'a/total' } }),
        chart('Sales', ['b/total']),
      ],
      records: [table('a', 'id'), table('b', 'id', { from: { id: 'a/id' } }), chart('Sales', ['b/total'])],
      findings: [{ asset: 'a', affected: ['Sales'], proof: ['a > b', 'b > Sales'] }],
    },
    'a dropped struct once': {
      ...change('id, ship, ship.city, ship.zip', 'id'),
      findings: [{ columns: ['ship'] }],
    },
    'one of two columns that differ only by case': {
      ...change('id, ID', 'ID'),
      findings: [{ columns: ['id'] }],
    },
    'a rename': {
      ...change('id, total:number, note', 'id, amount:number, note', reader),
      findings: [{ title: 'a.total looks renamed to amount', columns: ['total'], affected: ['b/total'] }],
    },
    'a drop beside an unrelated new column': {
      ...change('id, total:number', 'id, note'),
      findings: [{ title: 'a.total was dropped' }],
    },
    'a narrowed type, along its column lineage': {
      ...change({ total: 'decimal(10,2)' }, { total: 'bigint' }, reader, chart('Sales', ['b/total'])),
      findings: [
        {
          severity: 'high',
          summary: expect.stringContaining('narrowed from decimal(10,2) to bigint, so fractions are lost'),
          proof: ['a/total > b/total > Sales'],
        },
      ],
    },
    'a type of another family': {
      ...change({ total: 'int' }, { total: 'varchar' }, reader),
      findings: [{ severity: 'medium', title: 'a.total changed to varchar' }],
    },
  },

  notChecked: {
    'a catalog with no baseline': {
      records: [table('a', 'id'), reader],
      reasons: ['2 datasets have no baseline'],
    },
    'a new table': {
      baseline: [table('a', 'total')],
      records: [table('a', 'total'), reader],
      reasons: ['in the baseline'],
    },
    'a table that lost its whole schema': {
      baseline: [table('a', 'total')],
      records: [table('a')],
      reasons: ['dropped columns cannot be seen'],
    },
    "dbt's list of columns in place of the warehouse's": {
      baseline: [table('a', 'id, total'), table('dbt:a', 'id', { sibling: 'a' })],
      records: [table('a'), table('dbt:a', 'id', { sibling: 'a' })],
      reasons: ['another source'],
    },
    'types that it does not know': {
      ...change({ x: 'geometry' }, { x: 'point' }),
      reasons: ['cannot be compared'],
    },
  },
});
