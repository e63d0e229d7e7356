import { DAY, formatDuration } from '@/engine/base/duration';
import { capitalize, count, formatNumber, listOf } from '@/engine/base/prose';
import { detectorTitle } from '@/engine/detectors/detector-title';
import { formatTimeIn } from './period';
import {
  type CatalogState,
  END_FIGURES,
  type Figure,
  type FindingLine,
  type ReportSummary,
  type ScanLine,
} from './period-report';
import type { FindingState } from './trail';

export const FIGURE_WORDS: Record<Figure, { title: string; meaning: string }> = {
  opened: { title: 'Opened', meaning: 'First reported in the period.' },
  fixed: {
    title: 'Fixed',
    meaning: 'A scan in the period checked it and found it gone, and it had not come back by the end.',
  },
  returned: { title: 'Came back', meaning: 'It had been fixed, and regressed or had its fix undone.' },
  accepted: { title: 'Accepted', meaning: 'A person moved it to the backlog in the period.' },
  dismissed: { title: 'Dismissed', meaning: 'A person dismissed it in the period, with a reason.' },
  setAside: { title: 'Set aside', meaning: 'The policy began to hide it in the period. That is no fix.' },
  open: { title: 'Open', meaning: "It needed attention at the period's end." },
  overdue: { title: 'Overdue', meaning: "It was open at the period's end, and past its due date." },
  backlog: { title: 'In the backlog', meaning: "It stood accepted at the period's end." },
  silenced: {
    title: 'Dismissed or set aside',
    meaning: "It was out of the inbox at the period's end, and not fixed.",
  },
  notRechecked: {
    title: 'Not rechecked',
    meaning: 'The last scan could not tell whether it was still there. That is no fix.',
  },
};

export const STATE_NAMES: Record<FindingState, string> = {
  open: 'Open',
  regressed: 'Regressed',
  backlog: 'Backlog',
  dismissed: 'Dismissed',
  'set-aside': 'Set aside',
  resolved: 'Fixed',
  merged: 'Merged into another',
};

export const OUTCOME_NAMES: Record<ScanLine['outcome'], string> = {
  succeeded: 'Completed',
  failed: 'Failed',
  cancelled: 'Cancelled',
};

export const NO_TEAM = 'No owner';
export const STATE_UNKNOWN =
  "Personal columns, rules, exceptions and what could not be checked are not known: no scan had recorded them by the period's end.";

const FOUND_BY_SCANS: readonly Figure[] = ['opened', 'fixed', 'returned'];
const STALE_AFTER = 7 * DAY;

export const hasFigures = ({ coverage }: ReportSummary): boolean =>
  coverage !== 'never-scanned' && coverage !== 'not-recorded';

/** The words that stand for a figure where a zero would pass for clean, or else null. */
export function whyUnknown(summary: ReportSummary, figure: Figure): string | null {
  if (summary.coverage === 'not-recorded') return 'Not recorded';
  const needsScan = summary.coverage === 'no-scan' && FOUND_BY_SCANS.includes(figure);
  return needsScan || !hasFigures(summary) ? 'No scan' : null;
}

export function reportHeadline(summary: ReportSummary): string {
  const { coverage, counts, period } = summary;
  if (period.since === period.until) return 'This period has not begun.';
  if (coverage === 'not-recorded') return 'This period was not recorded.';
  if (coverage === 'never-scanned') return "The catalog had not been scanned by this period's end.";
  const amount = (value: number): string => (value === 0 ? 'none' : formatNumber(value));
  const verb = (value: number): string =>
    value > 1 ? (period.isRunning ? 'are' : 'were') : period.isRunning ? 'is' : 'was';
  const overdue = counts.open > 0 ? `, and ${amount(counts.overdue)} ${verb(counts.overdue)} overdue` : '';
  const standing = `${capitalize(amount(counts.open))} ${verb(counts.open)} open ${period.isRunning ? 'now' : 'at the end'}${overdue}.`;
  if (coverage === 'no-scan')
    return 'No scan was completed in this period, so nothing could be found or shown to be fixed.';
  const opened =
    counts.opened === 0 ? 'No finding was' : count(counts.opened, 'finding was', 'findings were');
  return `${opened} opened, and ${amount(counts.fixed)} ${counts.fixed > 1 ? 'were' : 'was'} fixed. ${standing}`;
}

/** What a reader must know before trusting the figures. */
export function reportCaveats(summary: ReportSummary): string[] {
  const { catalog, period } = summary;
  const removal =
    catalog.removedAt &&
    `The catalog was removed on ${formatTimeIn(catalog.removedAt, period.timeZone)}, and its trail ends there.`;
  return [...(removal ? [removal] : []), ...coverageCaveats(summary)];
}

function coverageCaveats(summary: ReportSummary): string[] {
  const { coverage, period, knownSince, lastScanAt, scans, state } = summary;
  const when = (at: string): string => formatTimeIn(at, period.timeZone);
  const failures = scans.failed > 0 ? [`${count(scans.failed, 'scan')} failed.`] : [];
  if (!hasFigures(summary))
    return knownSince
      ? [`The audit trail holds what a report needs from ${when(knownSince)}, when the console was upgraded.`]
      : failures;
  const startedBy = summary.isUpgraded
    ? 'when an upgrade began to record what a report needs'
    : "with the catalog's first scan";
  const isStale =
    coverage === 'no-scan' || Date.parse(period.until) - Date.parse(lastScanAt ?? '') > STALE_AFTER;
  return [
    knownSince && `The figures start on ${when(knownSince)}, ${startedBy}.`,
    isStale &&
      `The state at the end rests on ${lastScanAt ? `the scan of ${when(lastScanAt)}` : 'a scan from before the period'}. The catalog may have changed since.`,
    ...failures,
    state === null && STATE_UNKNOWN,
    state && state.notChecked.length > 0 && describeGaps(state),
  ].filter((caveat) => typeof caveat === 'string');
}

export function describeGaps({ notChecked, uncheckedAssets }: CatalogState): string {
  if (notChecked.length === 0) return 'Every detector ran over every asset.';
  return uncheckedAssets > 0
    ? `${count(uncheckedAssets, 'asset')} could not be checked in full.`
    : 'Some checks could not be made.';
}

export function describePersonal({ personal: { columns, labelled, missing } }: CatalogState): string {
  if (columns === 0) return 'No personal column was found in the tables that could be read.';
  const lacking =
    missing > 0
      ? `, and ${count(missing, 'lacks a label that it needs', 'lack a label that they need')}`
      : '';
  return `Of ${count(columns, 'personal column')}, ${count(labelled, 'is', 'are')} labelled${lacking}.`;
}

export function describeTimeToFix(ms: number | null): string {
  return ms === null ? 'None fixed' : formatDuration(ms);
}

export function describeScans({ scans: { succeeded, failed, cancelled } }: ReportSummary): string {
  const parts = [
    succeeded > 0 ? `${count(succeeded, 'scan was', 'scans were')} completed` : 'No scan was completed',
    ...(failed > 0 ? [`${formatNumber(failed)} failed`] : []),
    ...(cancelled > 0 ? [`${count(cancelled, 'was', 'were')} cancelled`] : []),
  ];
  return `${listOf(parts)}.`;
}

/** The heading over the times that `whenCounted` gives. */
export function whenTitle(figure: Figure): string {
  return END_FIGURES.some((one) => one === figure) ? 'Found' : FIGURE_WORDS[figure].title;
}

export const describeDetectors = (names: readonly string[]): string =>
  listOf(names.map(detectorTitle), Infinity);

/** Who put a finding in a list, and why, where somebody did. */
export function decisionBehind(line: FindingLine, figure: Figure): { by: string; reason: string } | null {
  const isDecision = figure === 'accepted' || figure === 'dismissed' || figure === 'setAside';
  const decision = isDecision ? line.decisions[figure] : undefined;
  if (decision) return { by: decision.actor, reason: decision.reason ?? '' };
  const isHidden = figure === 'silenced' && line.reason !== undefined;
  return isHidden ? { by: line.by ?? '', reason: line.reason ?? '' } : null;
}
