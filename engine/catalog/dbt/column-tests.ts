import { groupBy, memoizeWeakly, unique } from '@/engine/base/collections';
import type { GraphNode, NodeGraph } from './node-graph';
import type { DbtNodeFacts } from './site';

/** Older manifests and tests of sources name no attached node. dbt lists it last. */
const testsByNode = memoizeWeakly((graph: NodeGraph) =>
  groupBy(
    [...graph.nodes.values()].filter(({ test_metadata }) => test_metadata),
    ({ attached_node, depends_on }) => attached_node ?? depends_on?.nodes?.at(-1),
  ),
);

/** What a node's tests say of how many rows share a value. */
export function testedColumnsOf(
  node: GraphNode,
  graph: NodeGraph,
): Pick<DbtNodeFacts, 'uniqueColumns' | 'enumeratedColumns'> {
  const tests = testsByNode(graph).get(node.id) ?? [];
  const columnsUnder = (name: string): string[] =>
    unique(
      tests.flatMap(({ test_metadata: test }) => {
        const column = test?.name === name && test.kwargs?.column_name;
        return typeof column === 'string' ? column : [];
      }),
    );
  const [uniqueColumns, enumeratedColumns] = [columnsUnder('unique'), columnsUnder('accepted_values')];
  return {
    ...(uniqueColumns.length > 0 && { uniqueColumns }),
    ...(enumeratedColumns.length > 0 && { enumeratedColumns }),
  };
}
