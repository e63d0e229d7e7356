'use client';

import { useMutation, useQuery } from '@tanstack/react-query';
import { CalendarOff, Download, Printer } from 'lucide-react';
import type { ReactNode } from 'react';
import { api, useTRPC } from '@/components/shared/api/trpc';
import { useCatalog } from '@/components/shared/catalog-context';
import { PageBar, PageBody } from '@/components/shared/page';
import { Button } from '@/components/shared/ui/button';
import { downloadFile } from '@/components/shared/ui/download';
import { Notice } from '@/components/shared/ui/notice';
import { EmptyState, Loaded } from '@/components/shared/ui/states';
import { useSettled } from '@/components/shared/ui/use-settled';
import { fileName } from '@/engine/base/untrusted-text';
import { describePeriod } from '@/engine/reports/period/period';
import type { ReportSummary } from '@/engine/reports/period/period-report';
import { reportWorkbook } from '@/engine/reports/period/report-workbook';
import { hasFigures, reportCaveats, reportHeadline } from '@/engine/reports/period/wording';
import { WORKBOOK_TYPE } from '@/engine/reports/workbook';
import { Charts } from './charts';
import { FigureTiles, Method } from './figure-tiles';
import { FirstLines, ListDialog, requestFor } from './lists';
import { PeriodPicker } from './period-picker';
import { ScansSection, StateSections } from './state-sections';
import { TeamSection } from './team-section';
import { usePeriod } from './use-report-url';

const TYPING_MS = 300;

export function ReportPage(): ReactNode {
  const { catalogId } = useCatalog();
  const [period, setPeriod] = usePeriod();
  const since = useSettled(period.since, TYPING_MS);
  const until = useSettled(period.until, TYPING_MS);
  const query = useQuery(useTRPC().report.summary.queryOptions({ ...period, catalogId, since, until }));
  return (
    <>
      <div className="print:hidden">
        <PageBar title="Report" actions={query.data && <Actions summary={query.data} />}>
          <PeriodPicker period={period} onChange={setPeriod} />
        </PageBar>
      </div>
      <PageBody>
        <Loaded query={query}>{(summary) => <ReportBody summary={summary} />}</Loaded>
      </PageBody>
    </>
  );
}

function Actions({ summary }: { summary: ReportSummary }): ReactNode {
  const download = useMutation({
    async mutationFn() {
      const { lists } = await api.report.whole.query(requestFor(summary));
      const name = fileName(['report', summary.catalog.name, describePeriod(summary.period)], 'xlsx');
      downloadFile(name, new Uint8Array(await reportWorkbook({ summary, lists })), WORKBOOK_TYPE);
    },
  });
  return (
    <>
      <Button disabled={download.isPending} onClick={() => download.mutate()}>
        <Download /> {download.isPending ? 'Preparing…' : 'Workbook'}
      </Button>
      <Button onClick={() => window.print()}>
        <Printer /> Print
      </Button>
    </>
  );
}

function ReportBody({ summary }: { summary: ReportSummary }): ReactNode {
  const { catalog, period, counts, state } = summary;
  const caveats = reportCaveats(summary);
  return (
    <article className="mx-auto max-w-6xl space-y-7 p-6 print:space-y-5 print:p-0 print:text-xs [&_h2]:break-after-avoid [&_section>div:first-child]:break-after-avoid [&_tr]:break-inside-avoid">
      <header className="space-y-2">
        <p className="text-muted">
          <span className="font-medium text-ink">Report on {catalog.name}</span> · {describePeriod(period)} (
          {period.timeZone}){period.isRunning && hasFigures(summary) && ' · The period is not over'}
        </p>
        {hasFigures(summary) && (
          <>
            <h2 className="font-semibold text-2xl tracking-tight print:text-xl">{reportHeadline(summary)}</h2>
            {caveats.length > 0 && <Notice tone="medium">{caveats.join(' ')}</Notice>}
          </>
        )}
      </header>
      {hasFigures(summary) ? (
        <>
          <FigureTiles summary={summary} />
          {summary.coverage !== 'no-scan' && <Charts summary={summary} />}
          <TeamSection summary={summary} />
          {counts.overdue > 0 && (
            <FirstLines title="Overdue" summary={summary} choice={{ list: 'overdue' }} />
          )}
          {counts.dismissed > 0 && (
            <FirstLines title="Dismissed in the period" summary={summary} choice={{ list: 'dismissed' }} />
          )}
          {state && <StateSections state={state} />}
          <ScansSection summary={summary} />
          <Method />
          <ListDialog summary={summary} />
        </>
      ) : (
        <EmptyState icon={CalendarOff} title={reportHeadline(summary)}>
          There are no figures, which does not mean that nothing was wrong. {caveats.join(' ')}
        </EmptyState>
      )}
    </article>
  );
}
