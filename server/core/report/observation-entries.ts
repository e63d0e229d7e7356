import { isDeepStrictEqual } from 'node:util';
import { isSameJson } from '@/engine/base/same-json';
import { applyObserved } from '@/engine/reports/period/observations';
import type { Observation, Observed } from '@/engine/reports/period/trail';
import type { AuditDraft } from '@/server/core/audit/record-audit';
import { batchesOf } from '@/server/platform/db/batches';
import type { Db } from '@/server/platform/db/database';
import { readTrail, type TrailReader } from './read-trail';

const OBSERVATIONS_PER_ENTRY = 50;

/** What a catalog's trail says up to some position. */
interface Entered {
  catalogId: string;
  position: number;
  observations: Map<string, Observation>;
}

/** For the catalog that was scanned last. Only reading the trail advances it, so it cannot be wrong. */
const lastEntered = new WeakMap<Db, Entered>();

/** The entries that bring a catalog's trail up to what a scan has observed. None if it says that already. */
export async function observationEntries(
  reader: TrailReader,
  catalogId: string,
  observations: readonly Observation[],
): Promise<AuditDraft[]> {
  const entered = await readEntered(reader, catalogId);
  const keys = new Set(observations.map(({ key }) => key));
  const gone = [...entered.observations.keys()].filter((key) => !keys.has(key));
  const changed = observations.filter((one) => {
    const before = entered.observations.get(one.key);
    // The first is several times quicker, and enough where the keys are in the schema's order.
    return !isSameJson(one, before) && !isDeepStrictEqual(one, before);
  });
  const receipts: Observed[] = [
    ...[...batchesOf(changed, OBSERVATIONS_PER_ENTRY)].map((batch) => ({ changed: batch, gone: [] })),
    ...[...batchesOf(gone, OBSERVATIONS_PER_ENTRY)].map((batch) => ({ changed: [], gone: batch })),
  ];
  // Having looked and seen nothing is not the same as never having looked.
  if (entered.position === 0 && receipts.length === 0) receipts.push({ changed: [], gone: [] });
  const summary = 'Personal columns, rules, exceptions and gaps that differ from the scan before';
  return receipts.map((receipt) => ({ action: 'observed', summary, receipt }));
}

async function readEntered(reader: TrailReader, catalogId: string): Promise<Entered> {
  const last = lastEntered.get(reader.db);
  // Taken out while it is advanced, so that no two readers share it.
  lastEntered.delete(reader.db);
  const entered = last?.catalogId === catalogId ? last : { catalogId, position: 0, observations: new Map() };
  for await (const entries of readTrail(reader, {
    catalogId,
    actions: ['observed'],
    after: entered.position,
  })) {
    for (const entry of entries) {
      if (entry.action === 'observed') applyObserved(entered.observations, entry.receipt);
      entered.position = entry.position;
    }
  }
  lastEntered.set(reader.db, entered);
  return entered;
}
