import { groupBy, memoizeWeakly } from '@/engine/base/collections';
import type { Aspects } from '@/engine/catalog/aspects/schemas';
import type { AspectStore } from '@/engine/catalog/aspects/store';
import { factsOf } from '@/engine/catalog/aspects/urn';
import type { SqlFacts } from '@/engine/catalog/sql-facts';
import type { Asset } from '@/engine/catalog/types';
import { dialectOf } from '@/engine/sql/dialects';
import { withoutInlinedModels } from '../inlined-models';
import { type GraphNode, type NodeLookups, urnOfNode } from '../node-graph';
import type { ColumnList } from './column-list';
import { findColumnLists } from './find-column-lists';
import type { Macros } from './slice';

const NO_MACROS: Macros = { named: () => [], isEmpty: true };

const macrosIn = memoizeWeakly((project: NodeLookups['project']): Macros => {
  const adapter = project.adapter ?? '';
  const dispatched = new RegExp(`^(?:default|postgres|spark|${adapter.replace(/\W/g, '')})__`);
  // dbt's own macros list no columns but by the calls that are known, and would only add their words.
  const own = Object.values(project.macros)
    .filter(({ package_name: home }) => home !== 'dbt' && home !== `dbt_${adapter}`)
    .map(({ name, macro_sql: code }) => ({ name: name.replace(dispatched, ''), code: code ?? '' }));
  const byName = groupBy(own, ({ name }) => name);
  return { named: (name) => byName.get(name) ?? [], isEmpty: Object.keys(project.macros).length === 0 };
});

/** The lists of one of a project's models. */
export function listsOfModel(node: GraphNode, graph: NodeLookups): ColumnList[] | undefined {
  const { raw_code: code, compiled_code: compiled, language } = node;
  if (!code || !compiled || language === 'python') return undefined;
  const findTable = (call: string): string | undefined => {
    const table = call === 'this' ? node : graph.findCalled(call);
    return table && urnOfNode(table);
  };
  const { grammar } = dialectOf(graph.project.adapter ?? '');
  const macros = macrosIn(graph.project);
  return findColumnLists({ code, compiled: withoutInlinedModels(compiled, grammar), macros, findTable });
}

/** Returns a function that gives the lists in the SQL that was read for an asset. */
export function createListReader(
  store: AspectStore,
  facts: ReadonlyMap<Asset, readonly SqlFacts[]>,
): (model: Asset) => readonly ColumnList[] {
  const code = new Map<Asset, Pick<Aspects, 'dbtNode' | 'viewProperties'>>();
  for (const [asset, [first]] of facts) {
    const { dbtNode, viewProperties } = store.get(first?.holder ?? '');
    if (first && factsOf(first.holder).platform === 'dbt') code.set(asset, { dbtNode, viewProperties });
  }
  return (model) => {
    const { dbtNode, viewProperties: view } = code.get(model) ?? {};
    if (dbtNode?.columnLists) return dbtNode.columnLists;
    if (!view?.viewLogic || !view.formattedViewLogic) return [];
    // DataHub's copy of a model has its Jinja, but none of its macros.
    const { viewLogic, formattedViewLogic: compiled } = view;
    return findColumnLists({ code: viewLogic, compiled, macros: NO_MACROS, findTable: () => undefined });
  };
}
