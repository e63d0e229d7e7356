import Link from 'next/link';
import type { ReactNode } from 'react';
import { useCatalog } from '@/components/shared/catalog-context';
import { SeverityChip } from '@/components/shared/severity-chip';
import { Quoted } from '@/components/shared/ui/quoted';
import { platformName } from '@/engine/catalog/platforms';
import { CLASS_NAMES, LABEL_STATE_NAMES } from '@/engine/privacy/data-classes';
import { formatDayIn, formatTimeIn } from '@/engine/reports/period/period';
import type {
  AssetName,
  Figure,
  FindingLine,
  ReportLists,
  ReportSummary,
} from '@/engine/reports/period/period-report';
import { type ListChoice, whenCounted } from '@/engine/reports/period/select-lines';
import {
  decisionBehind,
  describeDetectors,
  describeTimeToFix,
  NO_TEAM,
  OUTCOME_NAMES,
  STATE_NAMES,
  whenTitle,
} from '@/engine/reports/period/wording';
import { ReportTable } from './report-table';

type Columns<Line> = Record<string, (line: Line) => ReactNode>;

interface LineTableProps {
  title: string;
  summary: ReportSummary;
  choice: ListChoice;
  pages: readonly ReportLists[];
}

const unbroken = (text: string | undefined): ReactNode => <span className="whitespace-nowrap">{text}</span>;

export function LineTable({
  title,
  summary: { period },
  choice: { list },
  pages,
}: LineTableProps): ReactNode {
  const tableOf = <Line,>(linesOf: (page: ReportLists) => Line[], columns: Columns<Line>): ReactNode => (
    <ReportTable label={title} header={Object.keys(columns)}>
      {pages.flatMap(linesOf).map((line, at) => (
        <tr key={at}>
          {Object.entries(columns).map(([name, cellOf]) => (
            <td key={name}>{cellOf(line)}</td>
          ))}
        </tr>
      ))}
    </ReportTable>
  );
  if (list === 'scans')
    return tableOf(({ scans }) => scans, {
      When: ({ at }) => unbroken(formatTimeIn(at, period.timeZone)),
      Outcome: ({ outcome }) => unbroken(OUTCOME_NAMES[outcome]),
      'What it found': ({ summary }) => summary,
      By: ({ actor }) => <p className="min-w-20">{actor}</p>,
    });
  if (list === 'columns')
    return tableOf(({ columns }) => columns, {
      Table: ({ asset }) => <AssetCell asset={asset} />,
      Column: ({ column }) => <code className="text-xs">{column}</code>,
      Class: ({ dataClass }) => unbroken(CLASS_NAMES[dataClass]),
      Label: ({ label }) => unbroken(LABEL_STATE_NAMES[label]),
    });
  if (list === 'unchecked')
    return tableOf(({ unchecked }) => unchecked, {
      Asset: ({ asset }) => <AssetCell asset={asset} />,
      Checks: ({ detectors }) => describeDetectors(detectors),
    });
  return tableOf(({ findings }) => findings, findingColumns(list, period.timeZone));
}

function findingColumns(figure: Figure, timeZone: string): Columns<FindingLine> {
  const last: Columns<FindingLine> =
    figure === 'fixed'
      ? { 'Time to fix': ({ msToFix }) => unbroken(describeTimeToFix(msToFix ?? 0)) }
      : figure === 'open' || figure === 'overdue'
        ? { Due: ({ dueAt }) => unbroken(dueAt && formatDayIn(dueAt, 'UTC')) }
        : { 'At the end': ({ state }) => unbroken(STATE_NAMES[state]) };
  return {
    Finding: (line) => <FindingCell line={line} figure={figure} />,
    Severity: ({ severity }) => <SeverityChip severity={severity} />,
    Team: ({ team, assignee }) => (
      <div className="min-w-24">
        {team ?? NO_TEAM}
        {assignee && <p className="text-muted text-xs">Assigned to {assignee}</p>}
      </div>
    ),
    [whenTitle(figure)]: (line) => unbroken(formatDayIn(whenCounted(line, figure), timeZone)),
    ...last,
  };
}

function FindingCell({ line, figure }: { line: FindingLine; figure: Figure }): ReactNode {
  const { routes } = useCatalog();
  const decision = decisionBehind(line, figure);
  return (
    <>
      <Link href={routes.finding(line.id)} prefetch={false} className="font-medium hover:underline">
        <Quoted text={line.title} />
      </Link>
      {decision && (
        <p className="text-muted">
          {decision.reason ? `${decision.by}: ${decision.reason}` : `By ${decision.by}`}
        </p>
      )}
    </>
  );
}

function AssetCell({ asset: { urn, name, platform } }: { asset: AssetName }): ReactNode {
  const { routes } = useCatalog();
  return (
    <>
      <Link href={routes.asset(urn)} prefetch={false} className="font-medium hover:underline">
        {name}
      </Link>{' '}
      <span className="text-muted">{platformName(platform)}</span>
    </>
  );
}
