import type { Severity } from '@/engine/base/severity';
import type { DataClass, LabelState } from '@/engine/privacy/data-classes';
import {
  END_FIGURES,
  FIGURES,
  type Figure,
  type FindingLine,
  type PeriodReport,
  type ReportLists,
} from './period-report';

export const LIST_NAMES = [...FIGURES, 'scans', 'columns', 'unchecked'] as const;

/** Names the list behind a figure. Each of the rest narrows the lists that it applies to. */
export interface ListChoice {
  list: (typeof LIST_NAMES)[number];
  /** Empty for the findings that have no owner. */
  team?: string | null;
  severity?: Severity | null;
  /** The index of a step of the chart. */
  step?: number | null;
  outcome?: ReportLists['scans'][number]['outcome'] | null;
  dataClass?: DataClass | null;
  label?: LabelState | null;
}

export const NO_LINES: ReportLists = { findings: [], scans: [], columns: [], unchecked: [] };

const fits = <Value>(wanted: Value | null | undefined, value: Value): boolean => (wanted ?? value) === value;

/** Whether it asks where findings stood at a step's end. Only the report that ends there can say. */
export function isAtStepEnd(choice: ListChoice): choice is ListChoice & { step: number } {
  return typeof choice.step === 'number' && END_FIGURES.some((figure) => figure === choice.list);
}

/** The lines that a figure counts. The other lists are empty. */
export function selectLines({ summary, lists }: PeriodReport, choice: ListChoice): ReportLists {
  const { list } = choice;
  if (list === 'unchecked') return { ...NO_LINES, unchecked: lists.unchecked };
  if (list === 'scans')
    return { ...NO_LINES, scans: lists.scans.filter(({ outcome }) => fits(choice.outcome, outcome)) };
  if (list === 'columns') {
    const columns = lists.columns.filter(
      ({ dataClass, label }) => fits(choice.dataClass, dataClass) && fits(choice.label, label),
    );
    return { ...NO_LINES, columns };
  }
  const stepOf = (line: FindingLine): number => {
    const at = whenCounted(line, list);
    return summary.steps.findIndex(({ until }) => at < until);
  };
  const findings = lists.findings.filter(
    (line) =>
      line.countedIn.includes(list) &&
      fits(choice.team, line.team ?? '') &&
      fits(choice.severity, line.severity) &&
      (typeof choice.step !== 'number' || stepOf(line) === choice.step),
  );
  return { ...NO_LINES, findings };
}

/** When a finding did what a figure counts. For a figure of the period's end, when it was found. */
export function whenCounted({ happened, openSince }: FindingLine, figure: Figure): string {
  return (happened as Partial<Record<Figure, string>>)[figure] ?? openSince;
}
