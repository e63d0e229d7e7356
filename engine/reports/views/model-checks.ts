import { count } from '@/engine/base/prose';
import { ML_DETECTORS } from '@/engine/detectors';
import { compliancePropagation } from '@/engine/detectors/ml/compliance-propagation';
import { DOUBTS, type Doubt } from '@/engine/detectors/ml/doubts';
import { trainServeSkew } from '@/engine/detectors/ml/train-serve-skew';
import { POLICY } from '@/engine/scan/scan';
import type { ModelView } from './model-view';

export interface Check {
  detector: string;
  /** `partial` found nothing in what it could check. `exempt` is a check that is only for deployed models. */
  state: 'found' | 'clear' | 'partial' | 'unchecked' | 'exempt';
  /** What it could not check, as sentences about this model. */
  reasons: string[];
}

interface Scanned {
  /** The detectors that have an unresolved finding on the model. */
  found: ReadonlySet<string>;
  /** What the last scan could not check, where that includes the model. */
  gaps: readonly { detector: string; reason: string }[];
}

export function checksOf(model: ModelView, { found, gaps }: Scanned): Check[] {
  return ML_DETECTORS.map(({ name: detector }): Check => {
    const own = gaps
      .filter((gap) => gap.detector === detector || gap.detector === POLICY)
      .map(({ reason }) => readGap(reason));
    const doubts = detector === trainServeSkew.name ? [...own, ...featureDoubts(model)] : own;
    const reasons = doubts.map(({ sentence }) => sentence);
    if (found.has(detector)) return { detector, state: 'found', reasons };
    if (detector === compliancePropagation.name && model.deployments.length === 0)
      return { detector, state: 'exempt', reasons: [] };
    if (model.excepted.includes(detector))
      return { detector, state: 'unchecked', reasons: ['An exception in the policy leaves it out.'] };
    if (doubts.length === 0) return { detector, state: 'clear', reasons };
    return { detector, state: doubts.some(({ isWhole }) => isWhole) ? 'unchecked' : 'partial', reasons };
  });
}

interface DoubtWording {
  sentence: string;
  /** Nothing of the model was checked. */
  isWhole: boolean;
}

const WHOLE: readonly Doubt[] = [
  'no-inputs',
  'no-label',
  'broken-label',
  'unlinked-label',
  'several-labels',
  'no-features',
  'no-baseline',
];

/** A scan speaks of many models at once: "3 models have no known label." */
function readGap(reason: string): DoubtWording {
  const known = Object.entries(DOUBTS).find(([, text]) => reason.endsWith(text));
  if (!known)
    return {
      sentence: reason
        .replace(/^[\d,]+ assets? (is|are)\b/, 'It is')
        .replace(/^[\d,]+ assets? (has|have)\b/, 'It has'),
      isWhole: true,
    };
  return { sentence: `It has ${known[1]}`, isWhole: WHOLE.some((doubt) => doubt === known[0]) };
}

function featureDoubts({
  skews: { agrees = 0, differs = 0, ...doubts },
  missing,
}: ModelView): DoubtWording[] {
  const amounts = Object.entries(doubts).map(
    ([doubt, amount]) => `${count(amount, 'feature has', 'features have')} ${DOUBTS[doubt as Doubt]}`,
  );
  return [...amounts, ...(missing.length > 0 ? [`It has ${DOUBTS['missing-features']}`] : [])].map(
    (sentence) => ({
      sentence,
      isWhole: agrees + differs === 0,
    }),
  );
}
