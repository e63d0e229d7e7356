import { unique } from '@/engine/base/collections';
import { type GraphNode, type NodeLookups, urnOfNode } from '../node-graph';
import type { Site } from '../site';
import { inCode, nameOf, type SiteFinder } from './build-site';
import { queriesRunBy } from './render';

const READS = /^\s*(select|with)\b/i;

/** What a model asks of the warehouse while it is compiled, which is no part of its compiled SQL. */
export const findCompileQueries: SiteFinder = (graph) =>
  graph.tables.flatMap((node) => graph.reuse(queriesOf, node));

function queriesOf(node: GraphNode, graph: NodeLookups): Site | [] {
  const code = node.language === 'python' ? '' : (node.raw_code ?? '');
  const queries = unique(queriesRunBy(code, { graph, node })).filter((query) => READS.test(query));
  if (queries.length === 0) return [];
  return {
    ...{ id: `${node.id} queries`, kind: 'jinja-query', node: node.id, queries, ...inCode(node) },
    title: `a query in the Jinja of ${nameOf(node)}`,
    tables: [node, ...graph.parentsOf(node)].map(urnOfNode),
  };
}
