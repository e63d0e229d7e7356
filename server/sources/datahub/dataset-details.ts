import * as z from 'zod';
import { isPresent } from '@/engine/base/collections';
import { ASPECT_SCHEMAS, type AspectName } from '@/engine/catalog/aspects/schemas';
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
  // Null without the privilege, and with a null total if there is no usage or it could not be summed.
  usageStats: z
    .object({
      buckets: z.array(z.object({ bucket: z.number().nullable() }).nullable()).nullable(),
      aggregations: z.object({ totalSqlQueries: z.number().nullable(), fields: z.unknown() }).nullable(),
    })
    .nullable(),
  // Parsing drops the cell values.
  datasetProfiles: z.array(ASPECT_SCHEMAS.datasetProfile).nullable(),
});
const replySchema = z.object({
  entities: z.array(detailsSchema.nullable()),
  probe: z
    .object({ privileges: z.object({ canViewDatasetProfile: z.boolean().nullable() }).nullable() })
    .nullable(),
});
type Details = z.output<typeof detailsSchema>;

/** The timeseries aspect behind each field of the query. */
const ASPECT_BY_FIELD = new Map<unknown, AspectName>([
  ['operations', 'operation'],
  ['usageStats', 'datasetUsageStatistics'],
  ['datasetProfiles', 'datasetProfile'],
]);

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
      const options = { action: 'say how datasets changed and were used', canShrink: true };
      return {
        batch,
        ...(await client.query(DATASET_DETAILS, { urns: batch, probe: batch[0] }, replySchema, options)),
      };
    });
    const hidesProfiles = data.probe?.privileges?.canViewDatasetProfile === false;
    for (const details of data.entities.filter(isPresent)) {
      applyOperations(store, details);
      applyStatistics(store, details, hidesProfiles);
    }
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
function applyOperations(store: ReadContext['store'], { urn, operations }: Details): void {
  for (const { customOperationType, ...operation } of operations?.toReversed() ?? [])
    store.upsert(urn, 'operation', { ...operation, ...(customOperationType && { customOperationType }) });
}

function applyStatistics(
  store: ReadContext['store'],
  { urn, usageStats, datasetProfiles }: Details,
  hidesProfiles: boolean,
): void {
  const { totalSqlQueries, fields } = usageStats?.aggregations ?? {};
  const days = (usageStats?.buckets ?? []).flatMap((day) => day?.bucket ?? []);
  const span = days.length > 0 ? Math.max(...days) - Math.min(...days) : 0;
  if (isPresent(totalSqlQueries) || (Array.isArray(fields) && fields.length > 0))
    store.upsert(urn, 'monthUsage', { totalSqlQueries, fieldCounts: fields, span });
  // Without the privilege the list is empty, which must not pass for a profile that was deleted.
  const profile = datasetProfiles?.[0] ?? (hidesProfiles && store.entities.has(urn) && { isHidden: true });
  if (profile) store.upsert(urn, 'datasetProfile', profile);
}
