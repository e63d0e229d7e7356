// Random edits to a few entities whose names, columns and lineage often meet, and a catalog as plain data.
import fc from 'fast-check';
import { printTerm } from '@/engine/sql/print';
import { aspects, chart, feature, field, job, property, storeOf, table, tags, urn } from './records';
import { sqlJob, view } from './sql';

export const QUERIES = [
  'select * from t',
  'select a, b from t where c > 0',
  'select a, c from t join u on t.id = u.id',
  'select id, sum(a) as a from db.s.t group by 1 having count(*) > 1',
  'select * from t union all select * from u',
  'select x.a, y.a as b from t x left join s.t y on x.id = y.b',
  'select s, s.x as a from u',
  'select * from v',
  'select a, (select max(b) from u where u.id = w.id) as c from w',
  'with z as (select distinct * from db.other.t) select upper(a) as a, row_number() over (order by b) as c from z',
  'select t.a from db.s.gone join t using (id) natural join u',
  'select A as id, x as X from t',
  'select a from t; select from where',
];
export const SCRIPTS = [
  'insert into u select * from t',
  'create temporary table k as select a, id from t where b = 1; insert into w (a, id) select k.a, u.id from k, u',
  'insert into db.s.gone (a) select a from t; insert into v (a) select b from gone',
  'use schema other; create table db.s.u as select * from t',
];
const SCHEMAS = [
  null,
  'id, a, b, c',
  'id, a #PII, b, c',
  'id, b, a, c',
  'ID, A',
  'id, c',
  'id, a, s, s.x, s.y',
];

const TABLES = ['db.s.t', 'db.s.u', 'db.other.t', 'db2.s.t', 'dbt:db.s.t', 'dbt:db.m.z'];
const VIEWS = ['db.s.v', 'db.s.w', 'db.other.v'];

const oneOf = (values) => fc.constantFrom(...values);
const seldom = (arbitrary) => fc.oneof(fc.constant(undefined), fc.constant(undefined), arbitrary);
const dataset = oneOf([...TABLES, ...VIEWS, 'db.s.gone']);
const column = fc.tuple(dataset, oneOf(['a', 'A', 'id', 'x'])).map((parts) => parts.join('/'));
const source = fc.tuple(column, oneOf(['', ' as IDENTITY', ' as upper(a)'])).map((parts) => parts.join(''));
const from = fc.record({ a: source, y: source }, { requiredKeys: [] });
const described = {
  schema: oneOf(SCHEMAS),
  from: seldom(from),
  reads: seldom(fc.tuple(fc.oneof(dataset, fc.constant('urn:li:dataset:garbled')))),
  sibling: seldom(seldom(dataset)),
  removed: seldom(fc.boolean()),
  owners: seldom(oneOf([['ann'], ['bo']])),
  labels: seldom(oneOf([['PII'], ['Blue']])),
  title: seldom(oneOf(['One', 'Other'])),
};
const entity = (names, fields) => fc.tuple(oneOf(names), fc.option(fc.record(fields), { freq: 6 }));

/** Each sets one entity, or with null takes it away. Several tables are called `t`, so that the name can be ambiguous. */
export const graphEdit = fc.oneof(
  { weight: 4, arbitrary: entity(TABLES, described) },
  { weight: 4, arbitrary: entity(VIEWS, { ...described, query: oneOf(QUERIES) }) },
  { weight: 1, arbitrary: entity(['sql job'], { script: oneOf(SCRIPTS) }) },
  { weight: 1, arbitrary: entity(['job'], { from, output: dataset }) },
  { weight: 1, arbitrary: entity(['chart', 'feature'], { column }) },
  { weight: 1, arbitrary: entity(['note', 'field entity'], { column, title: oneOf(['One', 'Other']) }) },
  { weight: 1, arbitrary: entity(['urn:li:tag:PII'], { title: oneOf(['One', 'Other']) }) },
);

function recordsOf([name, { schema, query, script, output, column, title, ...options }]) {
  if (script) return sqlJob(script, { inputs: ['db.s.u'] }).flat();
  if (output) return job('f', 'copy', { outputs: [output], from: options.from });
  const labelled = { globalTags: tags(['PII']), ...property(title, 'urn:li:tag:PII') };
  if (name.startsWith('urn:li:tag:')) return aspects(name, { tagProperties: { name: title } });
  if (name === 'field entity') return aspects(field(column), labelled);
  if (name === 'note') {
    const [holder, fieldPath] = column.split('/');
    const editableSchemaFieldInfo = [{ fieldPath, description: title, ...labelled }];
    return aspects(urn(holder), { editableSchemaMetadata: { editableSchemaFieldInfo } });
  }
  if (column) return name === 'chart' ? chart('sales', [column]) : feature('people.a', [column, 'db.s.v']);
  return [
    ...(query ? view(name, schema, query, options) : table(name, schema, options)),
    ...aspects(urn(name), { datasetProperties: title && { name: title } }),
  ];
}

/** Returns a function that makes an edit, and gives the store that all so far have led to. */
export function createEditor() {
  const entities = new Map([['db.s.t', { schema: 'id, a, b, c' }]]);
  return ([name, fields]) => {
    if (fields) entities.set(name, fields);
    else entities.delete(name);
    return storeOf([...entities].map(recordsOf));
  };
}

const FACTS = [
  ...['holder', 'text', 'outputs', 'joins', 'groupings', 'aggregations', 'rowSteps', 'starUses'],
  ...['references', 'flaws', 'fieldReads', 'bareNames', 'ambiguities', 'missing'],
];

/** An asset or a column is given by its place in this catalog, so that one from another shows. */
export function describeCatalog(catalog) {
  const { assets, columns, edges, dependencies, dangling, unparsed, damage, size, sqlFacts } = catalog;
  const places = new Map([
    ...assets.map((asset, at) => [asset, `asset ${at}`]),
    ...columns.map((one, at) => [one, `column ${at}`]),
  ]);
  const plain = (key, value) => {
    if (key === 'formula') return JSON.stringify(value);
    if (typeof value === 'function') return value()?.map((member) => plain('', member));
    if (value?.kind === 'call' || value?.kind === 'column') return printTerm(value);
    if (places.has(value)) return places.get(value);
    return value?.id === undefined || value.own ? value : 'from another catalog';
  };
  const facts = [...sqlFacts].map(([asset, all]) => [asset, all.map((one) => FACTS.map((key) => one[key]))]);
  const vertices = [...assets, ...columns].map((vertex) => ({ ...vertex, own: true }));
  const labels = new Set(vertices.flatMap((vertex) => vertex.labels)).size;
  const parts = { vertices, labels, edges, dependencies, dangling, unparsed, damage, size, facts };
  return JSON.parse(JSON.stringify(parts, plain));
}
