import type { ReactNode } from 'react';
import { capitalize } from '@/engine/base/prose';
import { nameStep } from '@/engine/reports/period/period';
import type { ReportSummary } from '@/engine/reports/period/period-report';
import { Count } from './list-button';
import { ReportTable } from './report-table';

const LISTS = ['opened', 'fixed', 'open'] as const;

/** The charts' figures, for the keyboard and for screen readers. */
export function StepTable({ summary: { steps, stepUnit, period } }: { summary: ReportSummary }): ReactNode {
  return (
    <details className="col-span-full min-w-0 print:hidden">
      <summary className="cursor-pointer py-1 text-muted">The charts as a table</summary>
      <ReportTable
        label={`By ${stepUnit}`}
        header={[capitalize(stepUnit), 'Opened', 'Fixed', 'Open at its end']}
      >
        {steps.map(
          (counts, step) =>
            counts.open !== null && (
              <tr key={counts.since}>
                <td>{nameStep(counts.since, stepUnit, period.timeZone)}</td>
                {LISTS.map((list) => (
                  <td key={list}>
                    <Count amount={counts[list] ?? 0} choice={{ list, step }} />
                  </td>
                ))}
              </tr>
            ),
        )}
      </ReportTable>
    </details>
  );
}
