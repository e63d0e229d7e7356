import { isRecord, memoizeWeakly } from '@/engine/base/collections';
import { digestOf } from '@/engine/base/digest';
import { testedColumnsOf } from './column-tests';
import { hookReadsOf } from './hook-reads';
import { type GraphNode, isEphemeral, type NodeGraph, type NodeLookups, urnOfNode } from './node-graph';
import type { Macro } from './project-manifest';
import type { DbtNodeFacts } from './site';
import { columnsAddedByHooks } from './sites/hooks';

const SNAPSHOT_COLUMNS = ['dbt_scd_id', 'dbt_updated_at', 'dbt_valid_from', 'dbt_valid_to'];

const digestOfMacro = memoizeWeakly((macro: Macro) => digestOf(macro.macro_sql ?? ''));

/** What a change review needs to know of a node, beyond what DataHub would hold. */
export function dbtFactsOf(
  node: GraphNode,
  graph: NodeGraph,
  known: Pick<DbtNodeFacts, 'sites' | 'header' | 'columnLists'>,
): DbtNodeFacts {
  const hookReads = hookReadsOf(node, graph);
  return {
    ...known,
    ...testedColumnsOf(node, graph),
    ...(hookReads.length > 0 && { hookReads }),
    ...graph.reuse(factsOfCode, node),
  };
}

function factsOfCode(node: GraphNode, graph: NodeLookups): DbtNodeFacts {
  const parents = graph.parentsOf(node);
  const inlined = parents.filter(isEphemeral);
  const behind = graph.ancestorsOf(node).filter((ancestor) => !parents.includes(ancestor));
  const macros = graph.macrosOf(node, node.raw_code ?? '').map(([, macro]) => digestOfMacro(macro));
  const isSeed = node.resource_type === 'seed';
  const added = [
    ...(node.resource_type === 'snapshot' ? snapshotColumnsOf(node) : []),
    ...columnsAddedByHooks(node, graph),
  ];
  return {
    ...(inlined.length > 0 && { inlined: inlined.map(urnOfNode), behindInlined: behind.map(urnOfNode) }),
    ...(added.length > 0 && { addedColumns: added }),
    ...(macros.length > 0 && { digest: digestOf(macros.sort().join()) }),
    ...(node.unrendered_schema && {
      writtenSchema: `${node.unrendered_database ?? ''}.${node.unrendered_schema}`,
    }),
    ...(isSeed && {
      digest: digestOf(
        JSON.stringify([
          node.checksum?.checksum,
          node.config?.column_types ?? {},
          node.config?.delimiter ?? ',',
        ]),
      ),
      isRecreated: node.config?.full_refresh === true,
    }),
  };
}

/** https://docs.getdbt.com/docs/build/snapshots#snapshot-meta-fields */
function snapshotColumnsOf({ config }: GraphNode): string[] {
  const names = isRecord(config?.snapshot_meta_column_names) ? config.snapshot_meta_column_names : {};
  return [...SNAPSHOT_COLUMNS, ...(config?.hard_deletes === 'new_record' ? ['dbt_is_deleted'] : [])].map(
    (name) => String(names[name] ?? name),
  );
}
