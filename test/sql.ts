import { parse } from '@polyglot-sql/sdk';
import { memoize } from '@/engine/base/collections';
import { buildCatalog } from '@/engine/catalog/build-catalog';
import { LinkMemory } from '@/engine/catalog/link-journal';
import { placeOf } from '@/engine/catalog/place';
import { findScripts } from '@/engine/catalog/sql-scripts';
import { parseSql } from '@/engine/sql/parse/parse-sql';
import { syntaxOf } from '@/engine/sql/syntax';
import { aspects, job, jobUrn, short, storeOf, table } from './records';

export const parseHere = (text, grammar) => parseSql(text, grammar, (sql) => parse(sql, grammar));

/** A catalog with its SQL parsed on this thread, which is enough for small statements. */
export const catalogWithSql = (records) => catalogOfStore(storeOf(records));

export const catalogOfStore = (store, options) => buildCatalog(store, parsedScriptsOf(store), options);

const parsedOf = memoize((json) => parseHere(...JSON.parse(json)));

/** Builds catalogs that share their traces and what was linked, as a console's rescans do. */
export function createRebuilder(memory = new LinkMemory()) {
  const traces = new Map();
  return (records) => {
    const store = Array.isArray(records) ? storeOf(records) : records;
    const scripts = findScripts(store).map((script) => {
      const parsed = syntaxOf(parsedOf(JSON.stringify([script.text, script.dialect.grammar])));
      const key = script.holder + script.text;
      return {
        ...script,
        parsed,
        slot: { get: () => traces.get(key), set: (trace) => traces.set(key, trace) },
      };
    });
    return buildCatalog(store, scripts, { memory });
  };
}

/** Each has a slot, so that every test reads traces that have been stored, as a scan does. */
function parsedScriptsOf(store) {
  return findScripts(store).map((script) => {
    const { obstacle, text, dialect } = script;
    const parsed = obstacle ? { error: obstacle } : syntaxOf(parseHere(text, dialect.grammar));
    return { ...script, parsed, slot: { get: () => undefined, set() {} } };
  });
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
