import type { Services } from '@/server/core/caller';
import { heldBy } from '@/server/core/scans/scan-state';
import type { Scan } from '@/server/platform/db/generated/client';
import { storable } from '@/server/platform/db/storable';
import type { Progress } from '@/server/sources/source';

const HEARTBEAT_MS = 300;

interface Heartbeat {
  /** Aborts when the scan is cancelled, removed or taken over, or when this process shuts down. */
  signal: AbortSignal;
  report(progress: Progress): void;
  stop(): void;
}

export function startHeartbeat({ db, log }: Services, scan: Scan, shutdown: AbortSignal): Heartbeat {
  const cancelled = new AbortController();
  let latest: Progress = { label: 'Starting', fraction: 0 };
  const beat = async (): Promise<void> => {
    try {
      const data = { progress: latest.fraction, activity: storable(latest.label) };
      const { count } = await db.scan.updateMany({ where: heldBy(scan), data });
      if (count === 0) cancelled.abort();
    } catch (error) {
      log.debug({ err: error, scanId: scan.id }, 'Could not record the progress of a scan');
    }
    if (!cancelled.signal.aborted) timer.refresh();
  };
  const timer = setTimeout(beat, HEARTBEAT_MS);
  return {
    signal: AbortSignal.any([cancelled.signal, shutdown]),
    report(progress) {
      latest = progress;
    },
    stop() {
      cancelled.abort();
      clearTimeout(timer);
    },
  };
}
