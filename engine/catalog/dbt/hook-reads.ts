import { groupBy, memoizeWeakly, NONE, unique } from '@/engine/base/collections';
import { dialectOf } from '@/engine/sql/dialects';
import { mentionedTables } from '@/engine/sql/mentioned-tables';
import { type GraphNode, type NodeGraph, type NodeLookups, urnOfNode } from './node-graph';
import type { HookRead } from './site';
import { nameOf } from './sites/build-site';
import { hooksOf, statementsIn } from './sites/hooks';
import { queriesRunBy, render } from './sites/render';
import { wordsIn } from './sites/words';

const MOVES_ROWS =
  /^(with|insert|merge|update|delete|copy|unload|export|create\s(?:\w+\s+)*?(?:table|view))\b/i;
const TARGET =
  /^(?:insert\s+(?:into|overwrite)|merge\s+into|update|delete\s+from|create\s(?:\w+\s+)*?(?:table|view))\s+(?:table\s+|if\s+not\s+exists\s+)?([^\s(]+)/i;
const TAKES_ALL =
  /(select|distinct|[,.])\s*\*|\b(clone|table)\s+\S+\s*$|^copy\s+\S+\s+to\b|^copy\s+into\s+\S+\s+from\s+[^\s(]/i;
const READS_WITHOUT_FROM = /\bclone(?=\s)|^copy(?=\s+\S+\s+to\b)/i;

/** The statements of hooks that read a table, and write its rows somewhere or pick rows by it. Lineage has none of them. */
export function hookReadsOf(table: GraphNode, graph: NodeGraph): HookRead[] {
  return (readsByTable(graph).get(table.id) ?? NONE).map(([, read]) => read);
}

const readsByTable = memoizeWeakly((graph: NodeGraph) =>
  groupBy(
    [...graph.nodes.values()].flatMap((node) => (codeOf(node).length > 0 ? graph.reuse(readsIn, node) : [])),
    ([id]) => id,
  ),
);

function codeOf(node: GraphNode): string[] {
  if (node.resource_type === 'operation') return [node.raw_code ?? ''];
  return [...hooksOf(node, 'pre-hook'), ...hooksOf(node, 'post-hook')];
}

function readsIn(node: GraphNode, graph: NodeLookups): [id: string, read: HookRead][] {
  const { grammar } = dialectOf(graph.project.adapter ?? undefined);
  const hook = node.resource_type === 'operation' ? 'A hook of the project' : `A hook of ${nameOf(node)}`;
  const tablesAt = (path: readonly string[]): GraphNode[] => {
    const [name = '', schema] = path.map((part) => part.toLowerCase()).reverse();
    return graph.tablesNamed(name).filter((table) => !schema || table.schema?.toLowerCase() === schema);
  };
  return codeOf(node)
    .flatMap((code) => [render(code, { graph, node }), ...queriesRunBy(code, { graph, node })])
    .flatMap(statementsIn)
    .filter((sql) => MOVES_ROWS.test(sql))
    .flatMap((sql) => {
      const [target, other] = tablesAt(
        TARGET.exec(sql)?.[1]
          ?.replace(/["`[\]]/g, '')
          .split('.') ?? [],
      );
      const read: HookRead = {
        hook,
        words: unique(wordsIn(sql)),
        takesAll: TAKES_ALL.test(sql),
        ...(target && !other && { target: urnOfNode(target) }),
      };
      const sources = mentionedTables(sql.replace(READS_WITHOUT_FROM, 'from'), grammar).flatMap(tablesAt);
      return unique(sources).map(({ id }): [string, HookRead] => [id, read]);
    });
}
