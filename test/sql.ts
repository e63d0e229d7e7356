import { parse } from '@polyglot-sql/sdk';
import { buildCatalog } from '@/engine/catalog/build-catalog';
import { placeOf } from '@/engine/catalog/place';
import { findScripts } from '@/engine/catalog/sql-scripts';
import { parseSql } from '@/engine/sql/parse/parse-sql';
import { aspects, job, jobUrn, short, storeOf, table } from './records';

/** A catalog with its SQL parsed on this thread, which is enough for small statements. */
export const catalogWithSql = (records) => catalogOfStore(storeOf(records));

export function catalogOfStore(store, options) {
  const scripts = findScripts(store).map((script) => ({
    ...script,
    parsed: script.obstacle
      ? { error: script.obstacle }
      : parseSql(script.text, script.dialect.grammar, (sql) => parse(sql, script.dialect.grammar)),
  }));
  return buildCatalog(store, scripts, options);
}

export const view = (name, columns, viewLogic, options = {}) =>
  table(name, columns, { ...options, viewProperties: { viewLogic, viewLanguage: 'SQL' } });

/** The job `load`, which runs the SQL. */
export const sqlJob = (value, lineage) => [
  job('f', 'load', lineage),
  aspects(jobUrn('f', 'load'), {
    dataTransformLogic: { transforms: [{ queryStatement: { value, language: 'SQL' } }] },
  }),
];

/** The catalog of a view `v` over tables given as `{ name: 'columns' }`, all in `db.s`. */
export function catalogOfView(platform, sql, tables) {
  return catalogWithSql([
    ...Object.entries(tables).map(([name, columns]) => table(`${platform}:db.s.${name}`, columns)),
    view(`${platform}:db.s.v`, null, sql),
  ]);
}

/** `t.a` for a column, and `t` for an asset. */
export const brief = (vertex) =>
  short(placeOf(vertex))
    .replace(/^(\w+:)?db\.s\./, '')
    .replace('/', '.');

/** Each output as `name = copied` or `name < computed, from`, then the indirect sources after a bar. */
export function lineageOf({ edges, assets }, name = 'v') {
  const asset = assets.find((candidate) => brief(candidate) === name);
  const into = (vertex, kind) =>
    edges
      .filter((edge) => edge.to === vertex && edge.kind === kind)
      .map(({ from }) => brief(from))
      .sort()
      .join(', ');
  const outputs = asset.columns.map((column) =>
    [
      column.name,
      into(column, 'copy') && `= ${into(column, 'copy')}`,
      into(column, 'transform') && `< ${into(column, 'transform')}`,
    ]
      .filter(Boolean)
      .join(' '),
  );
  return [outputs.join('; '), into(asset, 'indirect')].filter(Boolean).join(' | ');
}
