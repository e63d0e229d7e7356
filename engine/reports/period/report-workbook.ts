import type { WriteSheet } from 'hucre';
import { IANAZone } from 'luxon';
import { memoize } from '@/engine/base/collections';
import { DAY, MINUTE } from '@/engine/base/duration';
import { capitalize } from '@/engine/base/prose';
import { platformName } from '@/engine/catalog/platforms';
import { detectorTitle } from '@/engine/detectors/detector-title';
import { describeException } from '@/engine/policy/edit-exceptions';
import { RULE_STATE_TITLES } from '@/engine/policy/rule-state';
import { CLASS_NAMES, LABEL_STATE_NAMES } from '@/engine/privacy/data-classes';
import { type Cell, sheetOf, writeWorkbook } from '@/engine/reports/workbook';
import { describePeriod } from './period';
import {
  FIGURES,
  type Figure,
  type FindingLine,
  type PeriodReport,
  type ReportSummary,
  SCAN_OUTCOMES,
} from './period-report';
import { selectLines, whenCounted } from './select-lines';
import {
  decisionBehind,
  describeDetectors,
  FIGURE_WORDS,
  hasFigures,
  NO_TEAM,
  OUTCOME_NAMES,
  reportCaveats,
  reportHeadline,
  STATE_NAMES,
  whenTitle,
  whyUnknown,
} from './wording';

type Clock = (at: string) => Date;

const daysOf = (ms: number | null | undefined): number | null =>
  typeof ms === 'number' ? Math.round((100 * ms) / DAY) / 100 : null;

/** The summary, and then a sheet for each list. What is not known has no sheet, since an empty one would read as none. */
export function reportWorkbook(report: PeriodReport): Promise<Uint8Array> {
  const { summary, lists } = report;
  const zone = IANAZone.create(summary.period.timeZone);
  // A cell has no time zone, so it gets the time on the period's own clock.
  const clock: Clock = memoize(
    (at: string) => new Date(Date.parse(at) + zone.offset(Date.parse(at)) * MINUTE),
  );
  if (!hasFigures(summary)) return writeWorkbook([summarySheet(summary)]);
  const known = (figure: Figure, amount: number): Cell => whyUnknown(summary, figure) ?? amount;
  return writeWorkbook([
    summarySheet(summary),
    sheetOf(
      'Teams',
      ['Team', 'Opened', 'Fixed', 'Median days to fix', 'Most days to fix', 'Open', 'Overdue'],
      summary.teams.map(({ team, opened, fixed, medianMsToFix, longestMsToFix, open, overdue }) => [
        ...[team ?? NO_TEAM, known('opened', opened), known('fixed', fixed)],
        ...[daysOf(medianMsToFix), daysOf(longestMsToFix), open, overdue],
      ]),
    ),
    ...FIGURES.filter((figure) => whyUnknown(summary, figure) === null).map((figure) =>
      findingSheet(figure, selectLines(report, { list: figure }).findings, clock),
    ),
    sheetOf(
      'Scans',
      ['When', 'Outcome', 'By', 'What it found'],
      lists.scans.map(({ at, outcome, actor, summary }) => [
        clock(at),
        OUTCOME_NAMES[outcome],
        actor,
        summary,
      ]),
    ),
    ...stateSheets(report),
  ]);
}

function summarySheet(summary: ReportSummary): WriteSheet {
  const { catalog, period, counts, scans, state } = summary;
  const unknown = whyUnknown(summary, 'open');
  const ofState = (amount: number | undefined): Cell => amount ?? unknown ?? 'Not recorded';
  return sheetOf(
    'Summary',
    ['Report', catalog.name, 'What it counts'],
    [
      ['Period', describePeriod(period), `Times are in ${period.timeZone}.`],
      ['Summary', reportHeadline(summary)],
      ...reportCaveats(summary).map((caveat) => ['Note', caveat]),
      ...FIGURES.map((figure) => [
        FIGURE_WORDS[figure].title,
        whyUnknown(summary, figure) ?? counts[figure],
        FIGURE_WORDS[figure].meaning,
      ]),
      ['Median days to fix', whyUnknown(summary, 'fixed') ?? daysOf(summary.medianMsToFix) ?? 'None fixed'],
      ...SCAN_OUTCOMES.map((outcome) => [
        `${OUTCOME_NAMES[outcome]} scans`,
        summary.coverage === 'not-recorded' ? unknown : scans[outcome],
      ]),
      ['Personal columns', ofState(state?.personal.columns)],
      ['Labelled', ofState(state?.personal.labelled)],
      ['Label missing', ofState(state?.personal.missing)],
      ['Exceptions in force', ofState(state?.exceptions.length)],
      ['Assets not checked in full', ofState(state?.uncheckedAssets)],
    ],
  );
}

function findingSheet(figure: Figure, lines: readonly FindingLine[], clock: Clock): WriteSheet {
  const always: Record<string, (line: FindingLine) => Cell> = {
    Finding: ({ title }) => title,
    Severity: ({ severity }) => capitalize(severity),
    Detector: ({ detector }) => detectorTitle(detector),
    Team: ({ team }) => team ?? NO_TEAM,
    [whenTitle(figure)]: (line) => clock(whenCounted(line, figure)),
    'At the end': ({ state }) => STATE_NAMES[state],
  };
  const whereUsed: typeof always = {
    'Days to fix': ({ msToFix }) => daysOf(msToFix),
    Assignee: ({ assignee }) => assignee ?? null,
    'Due (UTC)': ({ dueAt }) => dueAt?.slice(0, 10) ?? null,
    By: (line) => decisionBehind(line, figure)?.by || null,
    Reason: (line) => decisionBehind(line, figure)?.reason || null,
  };
  const columns = [
    ...Object.entries(always),
    ...Object.entries(whereUsed).filter(([, cellOf]) => lines.some((line) => cellOf(line) !== null)),
  ];
  return sheetOf(
    FIGURE_WORDS[figure].title,
    [...columns.map(([title]) => title), 'Id'],
    lines.map((line) => [...columns.map(([, cellOf]) => cellOf(line)), line.id]),
  );
}

function stateSheets({ summary: { state }, lists }: PeriodReport): WriteSheet[] {
  if (!state) return [];
  return [
    sheetOf(
      'Personal columns',
      ['Table', 'Platform', 'Column', 'Class', 'Label'],
      lists.columns.map(({ asset, column, dataClass, label }) => [
        ...[asset.name, platformName(asset.platform), column],
        ...[CLASS_NAMES[dataClass], LABEL_STATE_NAMES[label]],
      ]),
    ),
    sheetOf(
      'Rules',
      ['Rule', 'State', 'What it says', 'Why'],
      state.rules.map((rule) => [rule.name, RULE_STATE_TITLES[rule.state], rule.sentence, rule.summary]),
    ),
    sheetOf(
      'Exceptions',
      ['Exception', 'Reason', 'By', 'Until'],
      state.exceptions.map((one) => [
        describeException(one),
        one.reason,
        one.by ?? null,
        one.until ?? 'No end',
      ]),
    ),
    sheetOf(
      'Not checked',
      ['Reason', 'Checks'],
      state.notChecked.map(({ reason, detectors }) => [reason, describeDetectors(detectors)]),
    ),
    sheetOf(
      'Assets not checked',
      ['Asset', 'Platform', 'Checks'],
      lists.unchecked.map(({ asset, detectors }) => [
        asset.name,
        platformName(asset.platform),
        describeDetectors(detectors),
      ]),
    ),
  ];
}
