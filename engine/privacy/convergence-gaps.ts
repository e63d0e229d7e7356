import type { Asset } from '@/engine/catalog/types';
import type { DetectorContext, Gap } from '@/engine/detectors/detector';
import { lineageDepthOf } from '@/engine/graph/lineage-coverage';
import { unique } from '@/engine/util/collections';
import { count } from '@/engine/util/prose';
import { isWeak } from './family-phrases';
import { type Fact, familiesOf, type Meetings } from './meetings';

/** The tables that may bring facts together, where lineage is too thin to tell. */
export function convergenceGaps(
  { catalog, canJudge }: DetectorContext,
  meetings: Meetings,
  reported: Set<Asset>,
): Gap[] {
  const { classifier } = meetings;
  const inputsOf = (asset: Asset): Asset[] =>
    catalog
      .sourcesOf(asset)
      .flatMap(({ from }) =>
        from.kind === 'job' ? catalog.sourcesOf(from).map((input) => input.from) : from,
      );
  const joinsPeople = (asset: Asset): boolean => {
    const inputs = unique(inputsOf(asset));
    return inputs.length > 1 && inputs.some((input) => classifier.peopleTables.has(input));
  };
  const isInDoubt = (asset: Asset): boolean => {
    const facts = meetings.factsOf(asset);
    const isUntraced = ({ column, family }: Fact): boolean =>
      !isWeak(family) && catalog.edgesInto(column).length === 0;
    return familiesOf(facts).length > 1 && facts.some(isUntraced);
  };
  const joined = catalog.assets.filter(
    (asset) => asset.kind === 'dataset' && canJudge(asset) && !reported.has(asset) && joinsPeople(asset),
  );
  const untraced = joined.filter((asset) => lineageDepthOf(catalog, asset) === 'table');
  const partly = joined.filter((asset) => lineageDepthOf(catalog, asset) === 'column' && isInDoubt(asset));
  const join = (assets: Asset[]): string =>
    `${count(assets.length, 'dataset joins', 'datasets join')} a table of people to another`;
  return [
    {
      reason: `${join(untraced)} with no column lineage, so what meets there is unknown.`,
      assets: untraced,
      skipped: true,
    },
    {
      reason: `${join(partly)}, and no lineage says where some personal columns come from.`,
      assets: partly,
      skipped: true,
    },
  ];
}
