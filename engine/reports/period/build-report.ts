import { compareText, groupBy, isPresent } from '@/engine/base/collections';
import { countBySeverity, weightOf } from '@/engine/base/severity';
import { catalogStateOf } from './catalog-state';
import { FindingHistories } from './finding-histories';
import { applyObserved } from './observations';
import { type Period, stepsOf } from './period';
import {
  type Coverage,
  FIGURES,
  type Figure,
  type FindingLine,
  type PeriodReport,
  type ReportSummary,
  type ScanLine,
  type Step,
  type TeamLine,
} from './period-report';
import type { Observation, ScanEntry, TrailEntry } from './trail';

export interface ReportInput extends Pick<ReportSummary, 'catalog' | 'period'> {
  /** When tracking began, for a catalog that is older than that. */
  baselineAt: string | null;
}

const OUTCOMES: Record<ScanEntry['action'], ScanLine['outcome']> = {
  scanned: 'succeeded',
  imported: 'succeeded',
  'scan-failed': 'failed',
  cancelled: 'cancelled',
};

/**
 * Replays a catalog's trail, oldest first, up to the period's end. It reads nothing else, and no entry ever changes,
 * so neither does the report of a period that is over.
 */
export async function buildReport(
  { catalog, period, baselineAt }: ReportInput,
  pages: AsyncIterable<readonly TrailEntry[]> | Iterable<readonly TrailEntry[]>,
): Promise<PeriodReport> {
  const { since, until } = period;
  const countedSince = baselineAt !== null && baselineAt > since ? baselineAt : since;
  const histories = new FindingHistories(countedSince);
  const { unit, starts } = stepsOf(period);
  const steps = starts.map(
    (start, at): Step => ({ since: start, until: starts[at + 1] ?? until, opened: 0, fixed: 0, open: null }),
  );
  const scans: ScanLine[] = [];
  let observations: Map<string, Observation> | null = null;
  let knownSince = baselineAt;
  let lastScanAt: string | null = null;

  let current = 0;
  const closeStepsUpTo = (at: string): void => {
    for (let step = steps[current]; step && step.until <= at; step = steps[++current])
      if (knownSince !== null && knownSince < step.until) step.open = histories.countOpen(step.until);
  };

  for await (const entries of pages) {
    for (const entry of entries) {
      const { at } = entry;
      if (at >= until) continue;
      closeStepsUpTo(at);
      if (entry.action === 'tracked') {
        knownSince ??= at;
        histories.track(at, entry.receipt);
      } else if (entry.action === 'observed') {
        observations ??= new Map();
        applyObserved(observations, entry.receipt);
      } else if ('findingId' in entry) histories.decide(entry);
      else {
        const line = scanLineOf(entry);
        if (at >= countedSince) scans.push(line);
        if (line.outcome !== 'succeeded') continue;
        knownSince ??= at;
        lastScanAt = at;
      }
    }
  }
  closeStepsUpTo(until);

  const findings = histories.lines(until).sort(worstFirst);
  for (const figure of ['opened', 'fixed'] as const) {
    for (const at of findings.map(({ happened }) => happened[figure]).filter(isPresent)) {
      const step = steps.find((one) => at < one.until);
      if (step) step[figure]++;
    }
  }
  const {
    state = null,
    columns = [],
    unchecked = [],
  } = observations ? catalogStateOf([...observations.values()], until) : {};
  const countScans = (wanted: ScanLine['outcome']): number =>
    scans.filter(({ outcome }) => outcome === wanted).length;
  const coverage = coverageOf(period, knownSince, countScans('succeeded'));
  return {
    summary: {
      ...{ catalog, period, coverage, lastScanAt, steps, state },
      knownSince: knownSince !== null && knownSince > since ? knownSince : null,
      isUpgraded: baselineAt !== null,
      counts: countFigures(findings),
      scans: {
        succeeded: countScans('succeeded'),
        failed: countScans('failed'),
        cancelled: countScans('cancelled'),
      },
      openBySeverity: countBySeverity(findings.filter(({ countedIn }) => countedIn.includes('open'))),
      medianMsToFix: timesToFix(findings).medianMsToFix,
      stepUnit: unit,
      teams: teamsOf(findings),
    },
    lists: { findings, scans, columns, unchecked },
  };
}

function scanLineOf({ at, actor, action, summary, reason }: ScanEntry): ScanLine {
  return { at, actor, outcome: OUTCOMES[action], summary: reason ? `${summary}. ${reason}` : summary };
}

function coverageOf({ since, until }: Period, knownSince: string | null, scans: number): Coverage {
  if (knownSince === null) return 'never-scanned';
  if (knownSince >= until) return 'not-recorded';
  if (scans === 0) return 'no-scan';
  return knownSince > since ? 'partial' : 'whole';
}

function worstFirst(a: FindingLine, b: FindingLine): number {
  return (
    weightOf(b.severity) - weightOf(a.severity) ||
    compareText(a.openSince, b.openSince) ||
    compareText(a.id, b.id)
  );
}

function countFigures(findings: readonly FindingLine[]): Record<Figure, number> {
  const counts = Object.fromEntries(FIGURES.map((figure) => [figure, 0])) as Record<Figure, number>;
  for (const { countedIn } of findings) for (const figure of countedIn) counts[figure]++;
  return counts;
}

function timesToFix(findings: readonly FindingLine[]): Pick<TeamLine, 'medianMsToFix' | 'longestMsToFix'> {
  const times = findings
    .map(({ msToFix }) => msToFix)
    .filter(isPresent)
    .sort((a, b) => a - b);
  const [lower, upper] = [times[(times.length - 1) >> 1], times[times.length >> 1]];
  return {
    medianMsToFix: lower === undefined || upper === undefined ? null : Math.round((lower + upper) / 2),
    longestMsToFix: times.at(-1) ?? null,
  };
}

/** Those with the most overdue come first. */
function teamsOf(findings: readonly FindingLine[]): TeamLine[] {
  return [...groupBy(findings, ({ team }) => team ?? null)]
    .map(([team, own]) => {
      const { opened, fixed, open, overdue } = countFigures(own);
      return { team, opened, fixed, open, overdue, ...timesToFix(own) };
    })
    .filter(({ opened, fixed, open }) => opened + fixed + open > 0)
    .sort(
      (a, b) =>
        b.overdue - a.overdue ||
        b.fixed + b.open - a.fixed - a.open ||
        compareText(a.team ?? '', b.team ?? ''),
    );
}
