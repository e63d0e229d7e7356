import { type ReactNode, useState } from 'react';
import { Button } from '@/components/shared/ui/button';
import { Section } from '@/components/shared/ui/section';
import { count } from '@/engine/base/prose';
import type { ReportSummary, TeamLine } from '@/engine/reports/period/period-report';
import { describeTimeToFix, NO_TEAM, whyUnknown } from '@/engine/reports/period/wording';
import { Count } from './list-button';
import { Note, ReportTable, ShareBar } from './report-table';

const FIRST_TEAMS = 15;

export function TeamSection({ summary }: { summary: ReportSummary }): ReactNode {
  const [showsAll, setShowsAll] = useState(false);
  const { teams, medianMsToFix } = summary;
  if (teams.length === 0) return null;
  const shown = showsAll ? teams : teams.slice(0, FIRST_TEAMS);
  const slowest = shown.reduce((most, team) => Math.max(most, team.medianMsToFix ?? 0), 0);
  const countOf = (line: TeamLine, list: 'opened' | 'fixed' | 'open' | 'overdue'): ReactNode =>
    whyUnknown(summary, list) ?? <Count amount={line[list]} choice={{ list, team: line.team ?? '' }} />;
  return (
    <Section
      title="Time to fix, by team"
      aside={medianMsToFix !== null && `The median fix took ${describeTimeToFix(medianMsToFix)}.`}
    >
      <ReportTable
        label="Teams"
        header={['Team', 'Opened', 'Fixed', 'Median time to fix', 'Longest', 'Open', 'Overdue']}
      >
        {shown.map((line) => (
          <tr key={line.team}>
            <td className="font-medium">{line.team ?? NO_TEAM}</td>
            <td>{countOf(line, 'opened')}</td>
            <td>{countOf(line, 'fixed')}</td>
            <td className="whitespace-nowrap">
              {line.medianMsToFix === null ? (
                <span className="text-muted">{whyUnknown(summary, 'fixed') ?? describeTimeToFix(null)}</span>
              ) : (
                <span className="flex gap-2">
                  <ShareBar whole={slowest} parts={[[line.medianMsToFix, 'var(--accent)']]} />
                  {describeTimeToFix(line.medianMsToFix)}
                </span>
              )}
            </td>
            <td className="whitespace-nowrap">
              {line.longestMsToFix !== null && describeTimeToFix(line.longestMsToFix)}
            </td>
            <td>{countOf(line, 'open')}</td>
            <td>{countOf(line, 'overdue')}</td>
          </tr>
        ))}
      </ReportTable>
      {shown.length < teams.length && (
        <Note>
          The workbook has {count(teams.length - shown.length, 'more team')}.{' '}
          <Button className="print:hidden" onClick={() => setShowsAll(true)}>
            Show all
          </Button>
        </Note>
      )}
    </Section>
  );
}
