import { groupBy, memoize, unique } from '@/engine/base/collections';
import { listOf } from '@/engine/base/prose';
import type { Asset, Catalog } from '@/engine/catalog/types';
import type { Detector, Draft, Gap } from '@/engine/findings/detector';
import { distinctEvidence, distinctPaths, nameOfColumn, severityOf } from './arrival';
import { describeDifferences } from './describe-difference';
import { gapsOf, ML_ASPECTS } from './doubts';
import { assetsNamed } from './find-names';
import { sideBySide } from './mark-difference';
import { featureTableOf, hasMlAssets, type Model, modelsOf, nameOfInput } from './models';
import { type Pair, pairFeatures, type ServingSide } from './pairs';
import { familiesOf, type SkewFamily } from './skew-families';
import { showSide } from './skew-proof';
import { judgePair, type Skew } from './skews';

const WARNING = {
  name: 'Train-serve skew',
  definition: 'This feature is computed one way for training, and another for serving.',
};
const MAX_SHOWN = 6;

export const trainServeSkew: Detector = {
  name: 'train-serve-skew',
  title: 'Train-serve skew',
  description: 'A feature is computed differently for training and for serving.',
  reliesOn: ML_ASPECTS,
  judgesPairs: true,
  appliesTo: hasMlAssets,

  run({ catalog, policy, exceptions, canJudge, carry }) {
    const { pairs, doubts, broken } = pairFeatures(catalog, policy.ml);
    const skews: Skew[] = [];
    const outcomeOf = memoize((pair: Pair) => judgePair(catalog, pair));
    // A skew is more than plain data, so a rescan is only spared the pairs that have none.
    const verdictOf = carry('verdict', 'upstream', (_, pair: Pair) => {
      const outcome = outcomeOf(pair);
      return outcome === null || typeof outcome === 'string' ? outcome : true;
    });
    for (const pair of pairs) {
      const { offline, online } = pair;
      if (!canJudge(offline) || !canJudge(online) || exceptions.suppressesPair(offline, online)) continue;
      const verdict = verdictOf(online, pair);
      const outcome = verdict === true ? outcomeOf(pair) : verdict;
      if (typeof outcome === 'string')
        doubts.push({ asset: offline, doubt: outcome }, { asset: online, doubt: outcome });
      else if (outcome) skews.push(outcome);
    }

    const models = modelsOf(catalog);
    const usersOf = groupBy(
      skews.length > 0 ? models.flatMap((model) => model.inputs.map(({ asset }) => ({ asset, model }))) : [],
      ({ asset }) => asset,
    );
    const modelsUsing = (feature: Asset): Model[] => usersOf.get(feature)?.map(({ model }) => model) ?? [];
    const drafts = familiesOf(skews).map((family) => draftOf(catalog, family, modelsUsing));

    for (const { asset, inputs } of models)
      if (inputs.every((input) => input.asset.kind !== 'feature'))
        doubts.push({ asset, doubt: 'no-features' });
    const brokenGaps = broken.map(
      ({ offline, online }): Gap => ({
        reason: `The policy pairs ${offline} with ${online}, and those are not two features of this catalog.`,
        assets: [offline, online].flatMap((reference) => assetsNamed(catalog, 'feature', reference)),
        skipped: true,
      }),
    );
    return { drafts, gaps: [...gapsOf(doubts.filter(({ asset }) => canJudge(asset))), ...brokenGaps] };
  },
};

function draftOf(
  catalog: Catalog,
  { cause, skews }: SkewFamily,
  usersOf: (feature: Asset) => Model[],
): Draft {
  const [first] = skews;
  const featuresOf = ({ offline, online }: Skew): Asset[] => [offline, online];
  const models = unique(skews.flatMap(featuresOf).flatMap(usersOf));
  const isDeployed = models.some(({ deployments }) => deployments.length > 0);
  const names = listOf(unique(skews.map(({ online }) => online.name)));
  const tablesOn = (side: ServingSide): string =>
    listOf(unique(skews.map((skew) => featureTableOf(skew[side]))));
  const shown = skews.slice(0, MAX_SHOWN);
  const sides = shown.flatMap(({ offline, online, sides, differences }) => [
    showSide(
      catalog,
      sides[0],
      offline,
      differences.map(({ left }) => left),
    ),
    showSide(
      catalog,
      sides[1],
      online,
      differences.map(({ right }) => right),
    ),
  ]);
  const onward = shown
    .flatMap(featuresOf)
    .flatMap((feature) =>
      usersOf(feature).map(({ asset, deployments }) => [feature, asset, ...deployments.slice(0, 1)]),
    );

  return {
    cause,
    severity: severityOf('high', { isGuess: false, isDeployed }),
    title: `${names} ${names === first.online.name ? 'differs' : 'differ'} between training and serving`,
    summary: [
      `Training reads ${names} from ${tablesOn('offline')}, and serving from ${tablesOn('online')}.`,
      describeDifferences(first.differences, first.normalizers, ['training', 'serving']),
      models.length > 0
        ? `So ${listOf(models.map(({ asset }) => asset.name))} ${models.length === 1 ? 'is' : 'are'} served values that differ from those ${models.length === 1 ? 'it was' : 'they were'} trained on.`
        : 'No model in the catalog uses either side.',
      models.length > 0 && !isDeployed && 'Nothing is deployed yet.',
    ]
      .filter(Boolean)
      .join(' '),
    remedy:
      'Compute the feature the same way for training and serving, ideally from one shared definition. If the training version was wrong, retrain the model.',
    asset: first.online,
    columns: [],
    extent: skews.map(({ online }) => nameOfInput(online)),
    affected: unique([
      ...skews.flatMap(featuresOf),
      ...models.flatMap(({ asset, deployments }) => [asset, ...deployments]),
    ]),
    proof: distinctPaths([...sides.flatMap(({ proof }) => proof), ...onward]),
    evidence: distinctEvidence(sides.flatMap(({ evidence }) => evidence)),
    comparisons: shown.map(({ online, sides, differences, normalizers }) => ({
      title: online.name,
      sides: [`Training: ${nameOfColumn(sides[0].column)}`, `Serving: ${nameOfColumn(sides[1].column)}`],
      rows: sideBySide(...sides, differences, normalizers),
    })),
    explains: skews.flatMap(({ sides: [offline, online] }) =>
      [...offline.steps.keys(), ...online.steps.keys()]
        .filter((step) => offline.steps.has(step) !== online.steps.has(step))
        .map(({ asset, name }) => ({ asset, column: name, change: 'expression' as const })),
    ),
    fix: () => ({ warning: WARNING, alsoMarks: models.map(({ asset }) => asset) }),
  };
}
