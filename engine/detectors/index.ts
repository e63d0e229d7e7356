import type { Detector } from './detector';
import { lineageBreak } from './lineage-break';
import { ownershipGap } from './ownership-gap';
import { piiRegression } from './pii-regression';

export const DETECTORS: readonly Detector[] = [piiRegression, ownershipGap, lineageBreak];
