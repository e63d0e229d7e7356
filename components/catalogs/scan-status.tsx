import { useMutation } from '@tanstack/react-query';
import { RefreshCw } from 'lucide-react';
import type { ReactNode } from 'react';
import { useTRPC } from '@/components/shared/api/trpc';
import { Button } from '@/components/shared/ui/button';
import { Notice } from '@/components/shared/ui/notice';
import { ProgressBar } from '@/components/shared/ui/progress-bar';
import { useNotify } from '@/components/shared/ui/toast';
import type { CatalogView } from '@/server/core/catalogs/list-catalogs';
import { isScanning } from './use-catalogs';
import { WorkersNotice } from './workers-notice';

/** The progress of a running scan, or why the last one gave no result. Nothing after a good one. */
export function ScanStatus({ catalog }: { catalog: CatalogView }): ReactNode {
  const notify = useNotify();
  const cancel = useMutation(
    useTRPC().catalogs.cancelScan.mutationOptions({
      onSuccess({ wasCancelled }) {
        if (!wasCancelled) notify({ text: 'The scan ended before it could be cancelled.', isError: true });
      },
    }),
  );
  const scan = catalog.latestScan;
  if (!scan || scan.status === 'succeeded') return null;
  if (isScanning(catalog)) {
    // A bar that came and went with each change in DataHub would make the page jump.
    if (scan.isLive && catalog.feed?.state === 'live') return null;
    return (
      <div className="space-y-2">
        {scan.status === 'queued' && <WorkersNotice />}
        <div className="flex items-center gap-4 text-ink">
          <ProgressBar label={scan.activity ?? 'Waiting to start'} fraction={scan.progress} />
          <Button
            needs="scan"
            disabled={cancel.isPending}
            onClick={() => cancel.mutate({ catalogId: catalog.id })}
          >
            Cancel scan
          </Button>
        </div>
      </div>
    );
  }
  const kept = catalog.goodScan && ' The findings are from the scan before it.';
  if (scan.status === 'cancelled') return <Notice>The last scan was cancelled.{kept}</Notice>;
  if (scan.loss === 'refused') return <RefusedFiles catalogId={catalog.id} reason={scan.error} />;
  return (
    <Notice tone="critical">
      <strong className="font-semibold">The last scan failed.</strong> {scan.error}
      {kept}
    </Notice>
  );
}

function RefusedFiles({ catalogId, reason }: { catalogId: string; reason: string | null }): ReactNode {
  const rescan = useMutation(useTRPC().catalogs.rescan.mutationOptions());
  const action = (
    <Button
      needs="scan"
      disabled={rescan.isPending}
      onClick={() => rescan.mutate({ catalogId, acceptLoss: true })}
    >
      Replace it anyway
    </Button>
  );
  return (
    <Notice tone="medium" action={action}>
      <strong className="font-semibold">Nothing was replaced.</strong> {reason}
    </Notice>
  );
}

export function RescanButton({ catalog }: { catalog: CatalogView }): ReactNode {
  const rescan = useMutation(useTRPC().catalogs.rescan.mutationOptions());
  const isBusy = rescan.isPending || isScanning(catalog);
  return (
    <Button needs="scan" disabled={isBusy} onClick={() => rescan.mutate({ catalogId: catalog.id })}>
      <RefreshCw className={isBusy ? 'motion-safe:animate-spin' : undefined} /> Rescan
    </Button>
  );
}
