import { isDeepStrictEqual } from 'node:util';
import { isSameJson } from '@/engine/base/same-json';
import { applyObserved, diffObserved } from '@/engine/reports/period/observations';
import type { Observation, Observed } from '@/engine/reports/period/trail';
import type { AuditDraft } from '@/server/core/audit/record-audit';
import { batchesOf } from '@/server/platform/db/batches';
import { readTrail, type TrailReader } from './read-trail';

const OBSERVATIONS_PER_ENTRY = 50;

/** All that a scan has observed, or how that differs from the last good scan, where its thread remembers that one. */
export type Observations = Observation[] | Observed;

/** The entries that bring a catalog's trail up to what a scan has observed. None if it says that already. */
export async function observationEntries(
  reader: TrailReader,
  catalogId: string,
  observations: Observations,
): Promise<AuditDraft[]> {
  const receipts = Array.isArray(observations)
    ? await receiptsAfterTrail(reader, catalogId, observations)
    : receiptsOf(observations);
  const summary = 'Personal columns, rules, exceptions and gaps that differ from the scan before';
  return receipts.map((receipt) => ({ action: 'observed', summary, receipt }));
}

function receiptsOf({ changed, gone }: Observed): Observed[] {
  return [
    ...[...batchesOf(changed, OBSERVATIONS_PER_ENTRY)].map((batch) => ({ changed: batch, gone: [] })),
    ...[...batchesOf(gone, OBSERVATIONS_PER_ENTRY)].map((batch) => ({ changed: [], gone: batch })),
  ];
}

async function receiptsAfterTrail(
  reader: TrailReader,
  catalogId: string,
  observations: readonly Observation[],
): Promise<Observed[]> {
  const entered = new Map<string, Observation>();
  let hasLooked = false;
  for await (const entries of readTrail(reader, { catalogId, actions: ['observed'] })) {
    for (const entry of entries) if (entry.action === 'observed') applyObserved(entered, entry.receipt);
    hasLooked ||= entries.length > 0;
  }
  // The first is several times quicker, and enough where the keys are in the schema's order.
  const isSame = (a: unknown, b: unknown): boolean => isSameJson(a, b) || isDeepStrictEqual(a, b);
  const receipts = receiptsOf(diffObserved(entered.values(), observations, isSame));
  // Having looked and seen nothing is not the same as never having looked.
  return hasLooked || receipts.length > 0 ? receipts : [{ changed: [], gone: [] }];
}
