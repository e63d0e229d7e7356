import { groupBy, unique } from '@/engine/base/collections';
import { count } from '@/engine/base/prose';
import { lineageDepthOf } from '@/engine/catalog/graph/lineage-coverage';
import type { Asset, Column } from '@/engine/catalog/types';
import type { DetectorContext, Gap } from '@/engine/findings/detector';
import { isWeak } from '@/engine/policy/categories';
import type { TraitClass } from '@/engine/privacy/column-class';
import { type Convergences, familiesOf } from '@/engine/privacy/convergences';

/** The tables that may bring facts together, where lineage is too thin to tell. */
export function convergenceGaps(
  { catalog, canJudge, carry }: DetectorContext,
  convergences: Convergences,
  reported: Set<Asset>,
): Gap[] {
  const { classifier } = convergences;
  const inputsOf = (asset: Asset): Asset[] =>
    catalog
      .sourcesOf(asset)
      .flatMap((source) => (source.kind === 'job' ? catalog.sourcesOf(source) : source));
  const joinsPeople = (asset: Asset): boolean => {
    const inputs = unique(inputsOf(asset));
    return inputs.length > 1 && inputs.some((input) => classifier.peopleTables.has(input));
  };
  // An edge with no expression that changes the name may or may not be a copy.
  const mayCopy = (column: Column): TraitClass | [] => {
    const [edge, second] = catalog.edgesInto(column);
    const isOpen =
      edge?.kind === 'unknown' && !second && !classifier.carriedBy(column) && classifier.isRooted(column);
    return (isOpen && classifier.traitOf(edge.from)) || [];
  };
  const isInDoubt = (asset: Asset): boolean => {
    const facts = convergences.factsOf(asset);
    const untraced = facts.filter(({ column }) => catalog.edgesInto(column).length === 0);
    const doubtful = [...untraced, ...asset.columns.flatMap(mayCopy)];
    return doubtful.some(({ family }) => !isWeak(family)) && familiesOf([...facts, ...doubtful]).length > 1;
  };
  // SQL that only counts rows gives no column edge, and hides nothing.
  const isExplained = (asset: Asset): boolean =>
    catalog.sqlFacts.get(asset)?.some(({ outputs }) => outputs.length > 0) ?? false;
  const doubtAbout = carry('doubt', 'upstream', (asset) => {
    const depth = joinsPeople(asset) && lineageDepthOf(catalog, asset);
    if (depth === 'table') return isExplained(asset) ? null : 'untraced';
    return depth === 'column' && isInDoubt(asset) ? 'partly' : null;
  });
  const doubted = groupBy(
    catalog.assets.filter((asset) => asset.kind === 'dataset' && canJudge(asset) && !reported.has(asset)),
    (asset) => doubtAbout(asset),
  );
  const [untraced, partly] = [doubted.get('untraced') ?? [], doubted.get('partly') ?? []];
  const join = (assets: Asset[]): string =>
    `${count(assets.length, 'dataset joins', 'datasets join')} a table of people to another`;
  return [
    {
      reason: `${join(untraced)} with no column lineage, so what meets there is unknown.`,
      assets: untraced,
      skipped: true,
    },
    {
      reason: `${join(partly)}, and lineage does not explain some columns that may be personal.`,
      assets: partly,
      skipped: true,
    },
  ];
}
