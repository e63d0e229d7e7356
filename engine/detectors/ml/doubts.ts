import { groupBy, unique } from '@/engine/base/collections';
import { count } from '@/engine/base/prose';
import type { Asset } from '@/engine/catalog/types';
import type { Detector, Gap } from '@/engine/findings/detector';
import type { Model } from './models';

/** What each ML detector relies on. */
export const ML_ASPECTS: Detector['reliesOn'] = [
  'mlModelProperties',
  'mlFeatureProperties',
  'upstreamLineage',
  'schemaMetadata',
];

/** Why a model or a feature could not be checked, or not wholly. Each follows "3 models have" and "It has". */
export const DOUBTS = {
  'no-inputs': 'no known features or training data.',
  'missing-features': 'a feature that the catalog lacks, or has removed.',
  'no-columns': 'an input with no known columns.',
  untraced: 'an input whose column lineage stops short.',
  'no-label': 'no known label. Declare one in the console or the policy, or mark its column as a Label.',
  'broken-label': 'a declared label that matches no single column.',
  'unlinked-label': 'a declared label with no lineage to the model. Check that it is the right column.',
  'several-labels': 'several columns upstream that are marked as a label. Declare which is meant.',
  'no-features': 'no features, and so no two sides to compare.',
  'no-side': 'no known side, online or offline, and so no pair.',
  'no-pair': 'a side, and no single counterpart on the other. Declare the pair if there is one.',
  'no-column': 'no single source column on one side of the pair.',
  'unknown-expression': 'an expression that is unknown on one side of the pair.',
  'unknown-filters': 'the same expression on both sides, and filters that are unknown on one.',
  'other-form': 'two sides that are written in forms that cannot be compared.',
  'other-tables': 'two sides that read different tables, which may not hold the same data.',
  'no-baseline':
    'no baseline to be compared with. The console has one from its second scan, and the command line takes `--baseline`.',
  'new-inputs': 'an input that the baseline lacks.',
  'unknown-history': 'an input whose expression cannot be compared with the baseline.',
  'lost-meaning':
    'a reported change that cannot be checked again, since the column, its unit, its term or a known type is missing.',
} as const;

export type Doubt = keyof typeof DOUBTS;

export interface Doubted {
  asset: Asset;
  doubt: Doubt;
}

/** With the others, the detector did run, and its silence still resolves an earlier finding. */
const STOPS_THE_CHECK = new Set<Doubt>([
  'no-inputs',
  'no-label',
  'broken-label',
  'unlinked-label',
  'several-labels',
  'no-column',
  'unknown-expression',
  'no-baseline',
  'lost-meaning',
]);

export function gapsOf(doubts: readonly Doubted[]): Gap[] {
  const byDoubt = groupBy(doubts, ({ doubt }) => doubt as string);
  return Object.entries(DOUBTS).flatMap(([doubt, reason]) =>
    [...groupBy(unique(byDoubt.get(doubt)?.map(({ asset }) => asset) ?? []), ({ kind }) => kind)].map(
      ([kind, assets]) => ({
        reason: `${count(assets.length, `${kind} has`, `${kind}s have`)} ${reason}`,
        assets,
        skipped: STOPS_THE_CHECK.has(doubt as Doubt),
      }),
    ),
  );
}

/** What no detector can see of a model's inputs. */
export function doubtsAboutInputs({ asset, inputs, missing }: Model): Doubted[] {
  const doubts: (Doubt | false)[] = [
    inputs.length + missing.length === 0 && 'no-inputs',
    missing.length > 0 && 'missing-features',
    inputs.some(({ columns }) => columns.length === 0) && 'no-columns',
  ];
  return doubts.flatMap((doubt) => (doubt ? { asset, doubt } : []));
}
