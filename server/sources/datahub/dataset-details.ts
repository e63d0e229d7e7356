import * as z from 'zod';
import type { AspectName } from '@/engine/catalog/aspects/schemas';
import type { ReadContext } from '../source';
import type { DataHubClient } from './client';
import { DATASET_DETAILS } from './operations';

const DATASETS_PER_REQUEST = 1000;

const detailsSchema = z.object({
  urn: z.string(),
  operations: z
    .array(
      z.object({
        timestampMillis: z.number(),
        lastUpdatedTimestamp: z.number(),
        operationType: z.string(),
        customOperationType: z.string().nullable(),
      }),
    )
    .nullable(),
});
const replySchema = z.object({ entities: z.array(detailsSchema.nullable()) });

/** The timeseries aspect behind each field of the query. */
const ASPECT_BY_FIELD = new Map<unknown, AspectName>([['operations', 'operation']]);

/** These stay out of the scroll, which gives only the last that was reported, at an index query each. */
export const DETAIL_ASPECTS: readonly AspectName[] = [...ASPECT_BY_FIELD.values()];

/** Reads what DataHub keeps of some datasets as timeseries. */
export async function readDetails(
  client: DataHubClient,
  urns: readonly string[],
  { store, onMalformed }: ReadContext,
  report: (done: number) => void = () => {},
): Promise<void> {
  const ask = client.pager(DATASETS_PER_REQUEST);
  for (let done = 0; done < urns.length; ) {
    report(done);
    const { batch, data, errors } = await ask(async (count) => {
      const batch = urns.slice(done, done + count);
      const options = { action: 'say when datasets last changed', canShrink: true };
      return { batch, ...(await client.query(DATASET_DETAILS, { urns: batch }, replySchema, options)) };
    });
    for (const details of data.entities) if (details) applyOperations(store, details);
    // One dataset's field can fail alone. What it would have said is then unknown, not absent.
    for (const { path: [, at, field] = [], message } of errors) {
      const [urn, aspect] = [batch[Number(at)], ASPECT_BY_FIELD.get(field)];
      if (!urn) continue;
      for (const name of aspect ? [aspect] : DETAIL_ASPECTS) store.markUnreadable(urn, name);
      onMalformed({ where: urn, reason: `DataHub could not give its ${field ?? 'details'}: ${message}` });
    }
    done += batch.length;
  }
}

/** The store keeps the last that changed data, as it does from an export. */
function applyOperations(
  store: ReadContext['store'],
  { urn, operations }: z.output<typeof detailsSchema>,
): void {
  for (const { customOperationType, ...operation } of operations?.toReversed() ?? [])
    store.upsert(urn, 'operation', { ...operation, ...(customOperationType && { customOperationType }) });
}
