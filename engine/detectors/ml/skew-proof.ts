import { isPresent, uniqueBy } from '@/engine/base/collections';
import type { Asset, Catalog, Column } from '@/engine/catalog/types';
import type { Draft } from '@/engine/findings/detector';
import type { Term } from '@/engine/sql/term';
import { describeBridge, describeFlow, pathsOf } from './arrival';
import { leavesIn } from './derivation';
import { featureColumnsOf } from './feature-columns';
import type { Flow } from './flows';
import type { Side } from './side';
import { Spread } from './spread';

/** The ways by which one side's value, and whatever it differs in, get to its feature. */
export function showSide(
  catalog: Catalog,
  side: Side,
  feature: Asset,
  differing: readonly (Term | null)[],
): Pick<Draft, 'proof' | 'evidence'> {
  const input = { asset: feature, onward: [feature], tier: featureColumnsOf(catalog, feature).tier };
  const routes = routesInto(catalog, side, leavesIn([side.term, ...differing.filter(isPresent)]));
  const flows = uniqueBy(
    routes.flat(),
    ({ to, edge, condition }) => `${to.id} ${condition ? edge.from.id : ''}`,
  );
  return {
    proof: routes.flatMap((route) => pathsOf(route, side.column, input)),
    evidence: [
      ...flows.map((flow) => ({ at: flow.to, text: describeFlow(catalog, flow) })),
      { at: feature, text: describeBridge(input, side.column, flows) },
    ],
  };
}

const MAX_ROUTES = 6;

function routesInto(catalog: Catalog, { column, steps }: Side, leaves: readonly Column[]): Flow[][] {
  const routes = leaves
    .slice(0, MAX_ROUTES)
    .map((leaf) => new Spread(catalog, [leaf], ({ to }) => steps.has(to)).routeTo(column));
  return routes.length > 0 ? routes : [[]];
}
