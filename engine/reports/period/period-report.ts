import type { Severity } from '@/engine/base/severity';
import type { Exception } from '@/engine/policy/exception-policy';
import type { RuleStatus } from '@/engine/policy/rule-state';
import type { DataClass, LabelState } from '@/engine/privacy/data-classes';
import type { Period, StepUnit } from './period';
import type { Decision, Standing } from './trail';

/** What happened to findings during the period. */
export const PERIOD_FIGURES = ['opened', 'fixed', 'returned', 'accepted', 'dismissed', 'setAside'] as const;
/** Where findings stood at its end. */
export const END_FIGURES = ['open', 'overdue', 'backlog', 'silenced', 'notRechecked'] as const;
export const FIGURES = [...PERIOD_FIGURES, ...END_FIGURES] as const;

export type PeriodFigure = (typeof PERIOD_FIGURES)[number];
export type Figure = (typeof FIGURES)[number];

/**
 * How much of the period the trail speaks for. Under `no-scan` only earlier scans do, under `never-scanned` there
 * were none, and `not-recorded` ended before the console kept what a report needs.
 */
export type Coverage = 'whole' | 'partial' | 'no-scan' | 'never-scanned' | 'not-recorded';

/** A finding as it stood at the period's end. */
export interface FindingLine extends Omit<Standing, 'formerId' | 'firstSeenAt'> {
  countedIn: Figure[];
  /** When it last did each of these in the period. */
  happened: Partial<Record<PeriodFigure, string>>;
  /** The period's last decision of each kind, by a person or by the policy. */
  decisions: Partial<Record<Decision['action'] | 'setAside', Pick<Decision, 'actor' | 'reason'>>>;
  /** When it was found, or last regressed. */
  openSince: string;
  /** Only if it counts as fixed. */
  msToFix?: number;
}

export interface TeamLine extends Record<'opened' | 'fixed' | 'open' | 'overdue', number> {
  /** Null for the findings that have no owner. */
  team: string | null;
  medianMsToFix: number | null;
  longestMsToFix: number | null;
}

export interface Step {
  since: string;
  until: string;
  opened: number;
  fixed: number;
  /** At its end. Null while nothing was known. */
  open: number | null;
}

export const SCAN_OUTCOMES = ['succeeded', 'failed', 'cancelled'] as const;

export interface ScanLine {
  at: string;
  actor: string;
  outcome: (typeof SCAN_OUTCOMES)[number];
  summary: string;
}

export interface AssetName {
  urn: string;
  name: string;
  platform: string;
}

export interface ColumnLine {
  asset: AssetName;
  column: string;
  dataClass: DataClass;
  label: LabelState;
}

export interface UncheckedLine {
  asset: AssetName;
  detectors: string[];
}

export type LabelCounts = Record<LabelState | 'columns', number>;

/** What the last scan before the period's end saw. */
export interface CatalogState {
  personal: LabelCounts & { byClass: (LabelCounts & { dataClass: DataClass })[] };
  rules: Pick<RuleStatus, 'name' | 'sentence' | 'state' | 'summary'>[];
  exceptions: Exception[];
  notChecked: { reason: string; detectors: string[] }[];
  uncheckedAssets: number;
}

export interface ReportSummary {
  catalog: { id: string; name: string; removedAt?: string };
  period: Period;
  coverage: Coverage;
  /** The first moment that the trail speaks for, if that is after the period's start. */
  knownSince: string | null;
  /** That moment is an upgrade of the console, and not the catalog's first scan. */
  isUpgraded: boolean;
  lastScanAt: string | null;
  counts: Record<Figure, number>;
  scans: Record<ScanLine['outcome'], number>;
  openBySeverity: Record<Severity, number>;
  medianMsToFix: number | null;
  stepUnit: StepUnit;
  steps: Step[];
  teams: TeamLine[];
  /** Null if no scan had been recorded in that detail. */
  state: CatalogState | null;
}

/** Each figure of the summary is the length of some part of these. */
export interface ReportLists {
  findings: FindingLine[];
  scans: ScanLine[];
  columns: ColumnLine[];
  unchecked: UncheckedLine[];
}

export interface PeriodReport {
  summary: ReportSummary;
  lists: ReportLists;
}
