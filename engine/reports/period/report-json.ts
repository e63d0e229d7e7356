import { FIGURES, type PeriodReport } from './period-report';
import { reportCaveats, reportHeadline } from './wording';

/** Scripts read this. Fields may be added, never renamed or removed. What was not recorded is null. */
export function jsonOfReport({ summary, lists }: PeriodReport): object {
  const { catalog, period, coverage, knownSince, lastScanAt, counts, scans, state } = summary;
  const recorded = <Value>(value: Value): Value | null => (coverage === 'not-recorded' ? null : value);
  return {
    ...{ catalog, period, summary: reportHeadline(summary), caveats: reportCaveats(summary) },
    ...{ coverage, knownSince, lastScanAt },
    ...Object.fromEntries(FIGURES.map((figure) => [figure, recorded(counts[figure])])),
    scans: recorded(scans.succeeded),
    failedScans: recorded(scans.failed),
    cancelledScans: recorded(scans.cancelled),
    openBySeverity: recorded(summary.openBySeverity),
    medianMsToFix: summary.medianMsToFix,
    teams: recorded(summary.teams),
    steps: recorded(summary.steps),
    personal: state?.personal ?? null,
    rules: state?.rules ?? null,
    exceptions: state?.exceptions ?? null,
    notChecked: state?.notChecked ?? null,
    findings: recorded(lists.findings),
    scanLog: recorded(lists.scans),
    personalColumns: state && lists.columns,
    uncheckedAssets: state && lists.unchecked,
  };
}
