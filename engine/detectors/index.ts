import type { Detector } from '@/engine/findings/detector';
import { contractViolation } from './contract-violation/contract-violation';
import { exposedSamples } from './exposed-samples/exposed-samples';
import { forbiddenFlow } from './forbidden-flow';
import { freshnessViolation } from './freshness-violation/freshness-violation';
import { joinRisk } from './join-risk/join-risk';
import { lineageBreak } from './lineage-break/lineage-break';
import { compliancePropagation } from './ml/compliance-propagation';
import { semanticChange } from './ml/semantic-change';
import { targetLeakage } from './ml/target-leakage';
import { trainServeSkew } from './ml/train-serve-skew';
import { ownershipGap } from './ownership-gap';
import { piiRegression } from './pii-regression/pii-regression';
import { privacyConvergence } from './privacy-convergence/privacy-convergence';
import { retentionConflict } from './retention-conflict';
import { schemaDrift } from './schema-drift/schema-drift';
import { silentDuplicate } from './silent-duplicate/silent-duplicate';

import { unrecordedProcessing } from './unrecorded-processing';

export const ML_DETECTORS: readonly Detector[] = [
  targetLeakage,
  trainServeSkew,
  semanticChange,
  compliancePropagation,
];

/** Where two could report one change, the earlier does. */
export const DETECTORS: readonly Detector[] = [
  piiRegression,
  ownershipGap,
  lineageBreak,
  freshnessViolation,
  silentDuplicate,
  contractViolation,
  schemaDrift,
  privacyConvergence,
  joinRisk,
  forbiddenFlow,
  retentionConflict,
  unrecordedProcessing,
  exposedSamples,
  ...ML_DETECTORS,
];
