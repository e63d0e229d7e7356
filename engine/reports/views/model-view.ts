import { append, memoize, memoizeWeakly, unique } from '@/engine/base/collections';
import type { AssetSummary } from '@/engine/catalog/asset-summary';
import { isCalled } from '@/engine/catalog/column-references';
import { type Place, placeOf } from '@/engine/catalog/place';
import type { Asset, Column } from '@/engine/catalog/types';
import { nameOfColumn } from '@/engine/detectors/ml/arrival';
import type { Doubt } from '@/engine/detectors/ml/doubts';
import type { BridgeTier } from '@/engine/detectors/ml/feature-columns';
import { createLabelFinder, type Labelling } from '@/engine/detectors/ml/labels';
import { type Input, type Model, modelsOf, nameOfInput } from '@/engine/detectors/ml/models';
import {
  createSideReader,
  featuresOf,
  type Pair,
  pairFeatures,
  type ServingSide,
} from '@/engine/detectors/ml/pairs';
import { judgePair } from '@/engine/detectors/ml/skews';
import { matchesAsset } from '@/engine/policy/exception-patterns';
import { isInForce } from '@/engine/policy/exception-policy';
import type { ViewContext } from './view-context';

export interface NamedPlace extends Place {
  name: string;
}

export interface InputView {
  urn: string;
  name: string;
  isFeature: boolean;
  tier: BridgeTier;
  /** Its columns, or in the last tier its datasets. */
  sources: NamedPlace[];
  side: ServingSide | null;
  partner: { name: string; isDeclared: boolean } | null;
  /** How it compares with its partner, or why it does not. Null for a training table. */
  skew: 'agrees' | 'differs' | Doubt | null;
}

export interface ModelView {
  asset: AssetSummary;
  deployments: string[];
  label:
    | { basis: Extract<Labelling, { basis: string }>['basis']; columns: NamedPlace[] }
    | Exclude<Labelling, { basis: string }>;
  /** The detectors that an exception keeps off it. */
  excepted: string[];
  inputCount: number;
  missing: string[];
  /** How many of its features have each outcome. */
  skews: Partial<Record<NonNullable<InputView['skew']>, number>>;
}

export interface ModelsView {
  models: ModelView[];
  featureCount: number;
  inputsOf(urn: string): InputView[] | undefined;
}

/** What the Models page shows of a catalog, apart from its findings. */
export const modelsViewOf = memoizeWeakly(build);

function build({ catalog, policy, summarize }: ViewContext): ModelsView {
  const labelOf = createLabelFinder(catalog, policy.ml);
  const suppressing = policy.exceptions.filter(
    (one) => one.action === 'suppress' && isInForce(one, Date.now()),
  );
  const sideOf = createSideReader(policy.ml);
  const pairsOf = new Map<Asset, Pair[]>();
  for (const pair of pairFeatures(catalog, policy.ml).pairs)
    for (const feature of [pair.offline, pair.online]) append(pairsOf, feature, pair);
  const outcomeOf = memoize((pair: Pair): NonNullable<InputView['skew']> => {
    const outcome = judgePair(catalog, pair) ?? 'agrees';
    return typeof outcome === 'string' ? outcome : 'differs';
  });
  const named = (column: Column): NamedPlace => ({ ...placeOf(column), name: nameOfColumn(column) });

  function inputView({ asset, tier, columns, datasets }: Input): InputView {
    const pairs = pairsOf.get(asset) ?? [];
    // A feature may be served in several ways, and the worst stands for them.
    const pair =
      pairs.find((one) => outcomeOf(one) === 'differs') ??
      pairs.find((one) => outcomeOf(one) !== 'agrees') ??
      pairs[0];
    const isFeature = asset.kind === 'feature';
    const side = pair ? (pair.offline === asset ? 'offline' : 'online') : isFeature ? sideOf(asset) : null;
    const unpaired = side ? 'no-pair' : 'no-side';
    return {
      ...{ urn: asset.urn, name: nameOfInput(asset), isFeature, tier, side },
      sources:
        tier === 'dataset'
          ? datasets.map((table) => ({ ...placeOf(table), name: table.name }))
          : columns.map(named),
      partner: pair
        ? { name: nameOfInput(side === 'offline' ? pair.online : pair.offline), isDeclared: pair.isDeclared }
        : null,
      skew: pair ? outcomeOf(pair) : isFeature ? unpaired : null,
    };
  }

  function modelView(model: Model): ModelView {
    const labelling = labelOf(model);
    const skews: ModelView['skews'] = {};
    for (const { skew } of model.inputs.map(inputView)) if (skew) skews[skew] = (skews[skew] ?? 0) + 1;
    return {
      asset: summarize(model.asset),
      // SageMaker names an endpoint by its whole ARN.
      deployments: unique(model.deployments.map(({ name }) => name.replace(/^arn:.*\//, ''))),
      excepted: suppressing
        .filter(({ asset }) => isCalled(model.asset, asset) || matchesAsset(model.asset, asset))
        .map(({ detector }) => detector),
      label:
        'doubt' in labelling ? labelling : { basis: labelling.basis, columns: labelling.columns.map(named) },
      inputCount: model.inputs.length,
      missing: model.missing.map(nameOfInput),
      skews,
    };
  }

  const models = modelsOf(catalog);
  return {
    models: models.map(modelView),
    featureCount: featuresOf(catalog).length,
    inputsOf: (urn) => models.find(({ asset }) => asset.urn === urn)?.inputs.map(inputView),
  };
}
