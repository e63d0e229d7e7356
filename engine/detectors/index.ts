import { compliancePropagation } from './compliance-propagation';
import { contractViolation } from './contract-violation';
import type { Detector } from './detector';
import { freshnessViolation } from './freshness-violation';
import { joinRisk } from './join-risk';
import { lineageBreak } from './lineage-break';
import { ownershipGap } from './ownership-gap';
import { piiRegression } from './pii-regression';
import { privacyConvergence } from './privacy-convergence';
import { schemaDrift } from './schema-drift';
import { semanticChange } from './semantic-change';
import { silentDuplicate } from './silent-duplicate';
import { targetLeakage } from './target-leakage';
import { trainServeSkew } from './train-serve-skew';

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
  ...ML_DETECTORS,
];
