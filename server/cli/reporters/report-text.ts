import { formatNumber } from '@/engine/base/prose';
import { oneLine } from '@/engine/base/untrusted-text';
import { describeException } from '@/engine/policy/edit-exceptions';
import { RULE_STATE_TITLES, summarizeRules } from '@/engine/policy/rule-state';
import { describePeriod } from '@/engine/reports/period/period';
import {
  type CatalogState,
  END_FIGURES,
  type Figure,
  PERIOD_FIGURES,
  type ReportSummary,
  type TeamLine,
} from '@/engine/reports/period/period-report';
import {
  describeGaps,
  describePersonal,
  describeScans,
  describeTimeToFix,
  FIGURE_WORDS,
  hasFigures,
  NO_TEAM,
  reportCaveats,
  reportHeadline,
  whyUnknown,
} from '@/engine/reports/period/wording';

const TITLE_WIDTH = 24;

const section = (title: string, lines: readonly string[]): string[] =>
  lines.length > 0 ? ['', title, ...lines.map((line) => `  ${line}`)] : [];

export function reportText(summary: ReportSummary): string[] {
  const { catalog, period } = summary;
  return [
    reportHeadline(summary),
    `${catalog.name}, ${describePeriod(period)} (${period.timeZone})`,
    ...reportCaveats(summary),
    ...(hasFigures(summary) ? figureLines(summary) : []),
    ...(summary.state ? stateLines(summary.state) : []),
  ].map((line) => `${oneLine(line)}\n`);
}

function figureLines(summary: ReportSummary): string[] {
  const lineOf = (figure: Figure): string =>
    FIGURE_WORDS[figure].title.padEnd(TITLE_WIDTH) +
    (whyUnknown(summary, figure) ?? formatNumber(summary.counts[figure]));
  return [
    ...section('In the period', PERIOD_FIGURES.map(lineOf)),
    ...section('At its end', END_FIGURES.map(lineOf)),
    ...section('Teams', summary.teams.map(describeTeam)),
    ...section('Scans', [describeScans(summary)]),
  ];
}

function describeTeam({ team, fixed, medianMsToFix, open, overdue }: TeamLine): string {
  const fixes =
    fixed > 0 ? `${formatNumber(fixed)} fixed in a median of ${describeTimeToFix(medianMsToFix)}, ` : '';
  return `${team ?? NO_TEAM}: ${fixes}${formatNumber(open)} open, ${formatNumber(overdue)} overdue`;
}

function stateLines(state: CatalogState): string[] {
  const { rules, exceptions, notChecked } = state;
  const inForce = exceptions.map(
    (one) => `${describeException(one)}${one.until ? `, until ${one.until}` : ''}: ${one.reason}`,
  );
  return [
    ...section('Personal data', [describePersonal(state)]),
    ...section('Rules', [
      summarizeRules(rules),
      ...rules.map((rule) => `${RULE_STATE_TITLES[rule.state]}: ${rule.name}`),
    ]),
    ...section('Exceptions in force', inForce.length > 0 ? inForce : ['None.']),
    ...section('Not checked', [describeGaps(state), ...notChecked.map(({ reason }) => reason)]),
  ];
}
