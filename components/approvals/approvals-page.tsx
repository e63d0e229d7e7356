'use client';

import { useMutation } from '@tanstack/react-query';
import { Download, FileDiff } from 'lucide-react';
import { parseAsStringLiteral, useQueryState } from 'nuqs';
import { type ReactNode, useState } from 'react';
import { api } from '@/components/shared/api/trpc';
import { useCatalog } from '@/components/shared/catalog-context';
import { PageBar } from '@/components/shared/page';
import { Button } from '@/components/shared/ui/button';
import { downloadFile } from '@/components/shared/ui/download';
import { ProgressBar } from '@/components/shared/ui/progress-bar';
import { Segmented } from '@/components/shared/ui/segmented';
import { count, formatNumber } from '@/engine/base/prose';
import { ApprovalActivity } from './approval-activity';
import { ApprovalQueue } from './approval-queue';
import { LabelPatchDialog } from './label-patch-dialog';
import { useWriteProgress } from './use-write-progress';

const VIEWS = ['waiting', 'approved', 'failed'] as const;

export function ApprovalsPage(): ReactNode {
  const { catalogId, catalog } = useCatalog();
  const [view, setView] = useQueryState('view', parseAsStringLiteral(VIEWS).withDefault('waiting'));
  const { waiting = 0, failed = 0, writes, isBusy } = useWriteProgress(catalogId) ?? {};
  const [isPatching, setIsPatching] = useState(false);
  const download = useMutation({
    mutationFn: async () =>
      downloadFile(
        'lineament-changes.json',
        await api.approvals.exportChanges.query({ catalogId }),
        'application/json',
      ),
  });
  const options = [
    { value: 'waiting', label: `Waiting (${formatNumber(waiting)})` },
    { value: 'approved', label: 'Approved' },
    {
      value: 'failed',
      label: (
        <span className={failed > 0 ? 'text-critical' : undefined}>Failed ({formatNumber(failed)})</span>
      ),
    },
  ] as const;

  const exportButton = catalog.kind !== 'datahub' && (
    <Button
      title="The approved changes, as a file for datahub ingest"
      disabled={download.isPending}
      onClick={() => download.mutate()}
    >
      <Download /> Export changes for DataHub
    </Button>
  );
  return (
    <>
      <PageBar
        title="Approvals"
        actions={
          <>
            <Button
              title="The approved labels, as a patch to the dbt project's YAML"
              onClick={() => setIsPatching(true)}
            >
              <FileDiff /> Labels for dbt
            </Button>
            {exportButton}
          </>
        }
      >
        <Segmented<(typeof VIEWS)[number]>
          label="Which approvals"
          options={options}
          value={view}
          onChange={setView}
        />
        {isBusy && (
          <div className="flex w-80 md:ml-3">
            {writes?.total ? (
              <ProgressBar
                label={`Writing and confirming: ${formatNumber(writes.done)} of ${count(writes.total, 'write')}`}
                fraction={writes.done / writes.total}
              />
            ) : (
              <ProgressBar
                label="Rescanning to verify the fixes"
                fraction={catalog.latestScan?.status === 'running' ? catalog.latestScan.progress : 0}
              />
            )}
          </div>
        )}
      </PageBar>
      {isPatching && <LabelPatchDialog onClose={() => setIsPatching(false)} />}
      {view === 'waiting' ? (
        <ApprovalQueue onShowApproved={() => setView('approved')} />
      ) : (
        <ApprovalActivity onlyFailed={view === 'failed'} />
      )}
    </>
  );
}
