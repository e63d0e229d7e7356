import { describe, expect, test } from 'vitest';
import { aspects, catalogOf, chart, dashboard, job, short, table, urn } from '@/test/records';
import { createSummarizer } from './asset-summary';
import { placeOf } from './place';

const hop = ({ from, to }) => `${short(placeOf(from))} > ${short(placeOf(to))}`;
const edgesOf = (...records) => catalogOf(records).edges.map(hop);
const identities = (...records) =>
  catalogOf(records).assets.map((asset) => [asset.urn, ...asset.aliases].map(short).join(' = '));
const reading = (source) => table('b', 'x', { from: { x: source } });

describe('a column reference', () => {
  const nested = '[version=2.0].[type=struct].address.[type=string].zip';

  test.each([
    ['exactly, before letter case', 'Total, total', 'total', 'total'],
    ['by a reduced v2 path', nested, 'address.zip', 'address.zip'],
    ['from a v2 path to a plain one', 'address.zip', nested, 'address.zip'],
    ['by unique letter case', 'TOTAL', 'total', 'TOTAL'],
    ['with brackets that are part of the name', '[Total], Total', '[Total]', '[Total]'],
  ])('resolves %s', (_, schema, reference, name) => {
    expect(edgesOf(table('a', schema), reading(`a/${reference}`))).toEqual([`a/${name} > b/x`]);
  });

  test.each([
    ['is absent', 'id'],
    ['matches two columns by case', 'Total, TOTAL'],
  ])('dangles when it %s', (_, schema) => {
    const { edges, dangling, dependencies } = catalogOf([table('a', schema), reading('a/total')]);
    expect(edges).toEqual([]);
    expect(dangling).toMatchObject([
      { from: { column: 'total', isMissing: true }, to: { column: 'x', isMissing: false } },
    ]);
    expect(dependencies.map(hop)).toEqual(['a > b']);
  });

  test('makes the column where there is no schema', () => {
    const catalog = catalogOf([table('a'), reading('a/id + a/ID')]);
    expect(catalog.byUrn.get(urn('a')).columns.map(({ name }) => name)).toEqual(['id']);
    expect(catalog.size).toEqual({ datasets: 2, columns: 1 });
  });
});

describe('siblings', () => {
  const source = { subTypes: { typeNames: ['Source'] } };

  test('are one asset under the warehouse URN, with the union of what they know', () => {
    const catalog = catalogOf([
      table('dbt:db.s.t', 'id #Key, note', { sibling: 'db.s.t', owners: ['ana'] }),
      table('db.s.t', 'ID', { from: { ID: 'dbt:db.s.t/id' }, owners: ['bo'] }),
    ]);
    expect(catalog.assets).toMatchObject([
      {
        urn: urn('db.s.t'),
        aliases: [urn('dbt:db.s.t')],
        owners: [{ name: 'bo' }, { name: 'ana' }],
        columns: [{ name: 'ID', labels: [{ name: 'Key' }] }, { name: 'note' }],
      },
    ]);
    expect([catalog.edges, catalog.dependencies, catalog.size]).toEqual([
      [],
      [],
      { datasets: 2, columns: 3 },
    ]);
  });

  test.each([
    [
      'a source and the table that it reads',
      [table('dbt:db.s.t', 'id', { ...source, reads: ['db.s.t'] })],
      ['db.s.t = dbt:db.s.t'],
    ],
    [
      'a name that differs in case and instance',
      [table('dbt:DB.S.T', 'id'), table('eu.db.s.t', 'id')],
      ['eu.db.s.t = dbt:DB.S.T'],
    ],
    [
      'the one of two namesakes that the model builds',
      [
        table('dbt:db.s.t', 'id', { reads: ['postgres:db.s.t'] }),
        table('postgres:db.s.t', 'id'),
        table('db.s.t', 'id', { reads: ['dbt:db.s.t'] }),
      ],
      ['db.s.t = dbt:db.s.t', 'postgres:db.s.t'],
    ],
    [
      'no one among unlinked namesakes',
      [table('dbt:db.s.t', 'id'), table('postgres:db.s.t', 'id'), table('db.s.t', 'id')],
      ['dbt:db.s.t', 'postgres:db.s.t', 'db.s.t'],
    ],
    [
      'no table that a model merely reads',
      [table('dbt:db.marts.t', 'id', { reads: ['db.raw.t'] }), table('db.raw.t', 'id')],
      ['dbt:db.marts.t', 'db.raw.t'],
    ],
    [
      'no table in another environment',
      [table('dbt:db.s.t', 'id'), table(urn('db.s.t').replace('PROD', 'DEV'), 'id')],
      ['dbt:db.s.t', 'db.s.t'],
    ],
  ])('without the aspect match %s', (_, records, expected) => {
    expect(identities(...records)).toEqual(expected);
  });
});

describe('lineage', () => {
  test.each([
    [undefined, 'unknown', null],
    ['NONE', 'unknown', null],
    ['IDENTITY', 'copy', null],
    ['COPY: "A"."X"', 'copy', '"A"."X"'],
    ['SQL: SUM(x)', 'transform', 'SUM(x)'],
    ['CopyrightOf(x)', 'transform', 'CopyrightOf(x)'],
  ])('with the operation %s is %s', (operation, kind, expression) => {
    const { edges } = catalogOf([reading(operation ? `a/x as ${operation}` : 'a/x')]);
    expect(edges).toMatchObject([{ kind, expression, origin: 'catalog' }]);
  });

  test('that is stated twice is kept once, with its best explanation', () => {
    const { edges } = catalogOf([
      reading('a/x as COPY: x'),
      job('f', 'load', { inputs: ['a'], outputs: ['b'], from: { x: 'a/x' } }),
    ]);
    expect(edges).toMatchObject([{ kind: 'copy', via: { name: 'load' } }]);
  });

  test('runs from columns into charts, and on into dashboards', () => {
    const catalog = catalogOf([
      table('a', 'x'),
      chart('Sales', ['a/x', 'a/x']),
      dashboard('Board', ['Sales']),
    ]);
    expect(catalog.edges.map(hop)).toEqual(['a/x > Sales']);
    expect(catalog.dependencies.map(hop)).toEqual(['a > Sales', 'Sales > Board']);
  });

  test('runs through features and training runs into models and deployments', () => {
    const [feature, run] = ['urn:li:mlFeature:(churn,tenure)', 'urn:li:dataProcessInstance:run'];
    const [model, deployment] = [
      'mlModel:(urn:li:dataPlatform:sagemaker,model',
      'mlModelDeployment:(urn:li:dataPlatform:sagemaker,live',
    ].map((head) => `urn:li:${head},PROD)`);
    const { dependencies } = catalogOf([
      aspects(feature, { mlFeatureProperties: { sources: [urn('a')] } }),
      aspects(run, { dataProcessInstanceInput: { inputs: [urn('training')] } }),
      aspects(model, {
        mlModelProperties: { mlFeatures: [feature], trainingJobs: [run], deployments: [deployment] },
      }),
    ]);
    expect(dependencies.map(hop)).toEqual([
      'a > tenure',
      'tenure > model',
      'training > model',
      'model > live',
    ]);
  });
});

test('only a web address becomes a link', () => {
  const linkOf = (externalUrl) =>
    catalogOf([table('a', 'id', { datasetProperties: { externalUrl } })]).assets[0].externalUrl;
  expect(['https://example.com/a', 'javascript:alert(1)'].map(linkOf)).toEqual([
    'https://example.com/a',
    null,
  ]);
});

test('namesakes are told apart by their container, or else by what they feed', () => {
  const query = (id, container) =>
    table(`tableau:${id}`, 'x', {
      datasetProperties: { name: 'Query' },
      container: { container: `urn:li:container:${container}` },
    });
  const catalog = catalogOf([
    ...['Sales', 'Stock'].map((name) =>
      aspects(`urn:li:container:${name}`, { containerProperties: { name } }),
    ),
    query('1', 'Sales'),
    query('2', 'Sales'),
    query('3', 'Stock'),
    chart('Daily', ['tableau:1/x']),
    chart('Weekly', ['tableau:2/x']),
  ]);
  const locations = catalog.assets
    .filter(({ name }) => name === 'Query')
    .map(createSummarizer(catalog))
    .map(({ location }) => location);
  expect(locations).toEqual(['Sales · feeds Daily', 'Sales · feeds Weekly', 'Stock']);
});
