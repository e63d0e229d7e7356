import { isRecord, unique } from '@/engine/base/collections';
import { type GraphNode, isEphemeral, type NodeLookups, relationOf, urnOfNode } from '../node-graph';
import type { Origin, Site } from '../site';
import { nameOf, pathOf, type SiteFinder, whereSet } from './build-site';
import { queriesRunBy, render, tablesCalledIn } from './render';
import { columnWordsOf, stringsIn, wordsIn } from './words';

const TABLE = String.raw`((?:"[^"]*"|\x60[^\x60]*\x60|[^\s("\x60])+)`;
const COLUMN = String.raw`("[^"]*"|\x60[^\x60]*\x60|[^\s;,."\x60]+)`;
const statement = (pattern: string): RegExp =>
  new RegExp(`^${pattern.replaceAll(' ', String.raw`\s+`)}$`, 'is');

/** Statements that move no data, and so have no lineage, as a query that names the same columns. */
const AS_QUERY: [RegExp, string][] = [
  [
    statement(
      String.raw`create (?:\w+ )?index .*?\bon (?:only )?${TABLE}(?: using \w+)?\s*\((.*?)\)( where .*)?`,
    ),
    'select 1 from $1$3 order by $2',
  ],
  [statement('delete from (.*?) using (.*)'), 'select 1 from $1, $2'],
  [statement('delete from (.*)'), 'select 1 from $1'],
  [statement(String.raw`comment on column ${TABLE}\.${COLUMN} is .*`), 'select $2 from $1'],
  [
    statement(
      `alter (?:table|view) ${TABLE} (?:alter|modify|rename column|drop column(?! if )) (?:column )?${COLUMN}(?: .*)?`,
    ),
    'select $2 from $1',
  ],
  [
    statement(
      String.raw`alter table ${TABLE} add (?:constraint \S+ )?(?:primary key|unique|check)\s*\((.*)\)`,
    ),
    'select $2 from $1',
  ],
];

const ADDS_COLUMN = statement(`alter table ${TABLE} add column (?:if not exists )?${COLUMN} .*`);

/** A node's pre-hooks and post-hooks, and the project's on-run-start and on-run-end. */
export const findHooks: SiteFinder = (graph) => [
  ...graph.tables.flatMap((node) => graph.reuse(hooksOfTable, node)),
  ...[...graph.nodes.values()]
    .filter(({ resource_type: type }) => type === 'operation')
    .map((node) => {
      const key = node.name.includes('on-run-start') ? 'on-run-start' : 'on-run-end';
      const origin = { file: pathOf(node).replace(/^\.\//, ''), yamlPath: [key] };
      return { ...hookSite(node.raw_code ?? '', node, graph, origin), id: node.id, title: `the ${key} hook` };
    }),
];

function hooksOfTable(node: GraphNode, graph: NodeLookups): Site[] {
  return ['pre-hook', 'post-hook'].flatMap((key) =>
    hooksOf(node, key).map((code, at) => ({
      ...hookSite(code, node, graph, whereSet(node, key)),
      ...{ id: `${node.id} ${key} ${at}`, title: `the ${key} of ${nameOf(node)}` },
    })),
  );
}

/** The columns that a model's post-hooks add to its table. */
export function columnsAddedByHooks(node: GraphNode, graph: NodeLookups): string[] {
  return hooksOf(node, 'post-hook')
    .flatMap((code) => statementsIn(render(code, { graph, node })))
    .flatMap((sql) => {
      const [, table, column] = ADDS_COLUMN.exec(sql) ?? [];
      return column && table === relationOf(node) ? column.replace(/^["`]|["`]$/g, '') : [];
    });
}

export function hooksOf({ config }: GraphNode, key: string): string[] {
  const hooks = [config?.[key] ?? config?.[key.replace('-', '_')] ?? []].flat();
  return hooks.flatMap((hook) => stringsIn(isRecord(hook) ? hook.sql : hook));
}

function hookSite(
  code: string,
  node: GraphNode,
  graph: NodeLookups,
  origin: Origin,
): Omit<Site, 'id' | 'title'> {
  const sql = [render(code, { graph, node }), ...queriesRunBy(code, { graph, node })].join('\n;');
  const own = node.resource_type === 'operation' ? [] : [node];
  const byName = wordsIn(sql).flatMap((word) => graph.tablesNamed(word));
  return {
    ...{ kind: 'hook', node: node.id, ...origin },
    tables: unique([...own, ...tablesCalledIn(code, graph), ...byName].map(urnOfNode)),
    lacks: tablesCalledIn(code, graph).flatMap((table) => (isEphemeral(table) ? table.name : [])),
    queries: statementsIn(sql)
      .map(asQuery)
      .filter((text) => /^(select|with|insert|update|merge|create)\b/i.test(text)),
    words: columnWordsOf(code).replaceAll('\n', ' '),
  };
}

export function statementsIn(sql: string): string[] {
  return (sql.match(/(?:'[^']*'|"[^"]*"|--.*|[^;])+/g) ?? []).map((text) =>
    text.replace(/^(\s*--.*\n)+/, '').trim(),
  );
}

function asQuery(sql: string): string {
  const [pattern, query] = AS_QUERY.find(([candidate]) => candidate.test(sql)) ?? [];
  return pattern && query ? sql.replace(pattern, query) : sql;
}
