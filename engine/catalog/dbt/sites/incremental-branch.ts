import type { Leaf } from '@/engine/catalog/dbt/jinja/match';
import type { Part } from '@/engine/catalog/dbt/jinja/template';
import { type GraphNode, relationOf, urnOfNode } from '../node-graph';
import type { Site } from '../site';
import { inCode, nameOf, type SiteFinder } from './build-site';
import { type Chooser, render } from './render';
import { columnWordsOf, createTextFinder, templateOf } from './words';

const IF_INCREMENTAL = /^\{%[-+]?\s*if\s+(?:dbt\.)?is_incremental\(\)\s*[-+]?%\}$/;

/** What a model reads once its table exists. dbt compiles that only where it does. */
export const findIncrementalBranches: SiteFinder = (graph) =>
  graph.tables.flatMap((node): Site | [] => {
    const [code, compiled] = [node.raw_code ?? '', node.compiled_code ?? ''];
    if (node.config?.materialized !== 'incremental' || !compiled) return [];
    const starts = new Set(incrementalLeavesOf(node).map(({ span }) => span[0]));
    const isCompiled = createTextFinder(graph.ownSqlOf(node) ?? '');
    const wasWritten = (branch: Part[]): boolean =>
      branch.every((part) => part.kind !== 'text' || isCompiled(code.slice(...part.span)));
    const choose: Chooser = (choice) => incrementalBranchOf(choice) ?? choice.branches.find(wasWritten);
    const queries = [
      ...(compiled.includes(relationOf(node)) ? [compiled] : []),
      ...(starts.size > 0 ? [render(code, { graph, node }, choose)] : []),
    ];
    if (queries.length === 0) return [];
    return {
      ...{ id: `${node.id} incremental`, kind: 'incremental-branch', node: node.id, queries },
      ...{ title: `the is_incremental() branch of ${nameOf(node)}`, ...inCode(node) },
      tables: [node, ...graph.ancestorsOf(node)].map(urnOfNode),
      words: columnWordsOf(
        code,
        ({ span, isTag }) =>
          () =>
            !isTag && starts.has(span[0]),
      ),
    };
  });

/** What stands directly under `{% if is_incremental() %}`. A further condition within it is left to be judged apart. */
export function incrementalLeavesOf({ raw_code: raw, config }: GraphNode): Leaf[] {
  if (config?.materialized !== 'incremental' || !raw) return [];
  return templateOf(raw).parts.flatMap(
    (part) => incrementalBranchOf(part)?.filter((inner) => 'span' in inner) ?? [],
  );
}

function incrementalBranchOf(part: Part): Part[] | undefined {
  return part.kind === 'choice' && IF_INCREMENTAL.test(part.conditions[0] ?? '')
    ? part.branches[0]
    : undefined;
}
