import type { Roster } from '@/engine/findings/roster';
import type { ViewContext } from '@/engine/reports/views/view-context';
import type { ScanResult } from '@/engine/scan/scan';

/** One read of the source, from which every tool answers. */
export interface Reading {
  context: ViewContext;
  result: ScanResult;
  roster: Roster;
  /** How many records could not be read. */
  malformed: number;
  source: string;
  readAt: string;
  /** The time by which expiries are judged. */
  now: number;
}

/** Reads at the first question, so that the handshake does not wait. A read that failed is tried again. */
export function createReader(read: () => Promise<Reading>): (isFresh: boolean) => Promise<Reading> {
  let latest: Promise<Reading> | null = null;
  return (isFresh) => {
    if (isFresh || !latest) {
      const reading = read();
      latest = reading;
      reading.catch(() => {
        if (latest === reading) latest = null;
      });
    }
    return latest;
  };
}
