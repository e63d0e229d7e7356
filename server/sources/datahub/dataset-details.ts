import * as z from 'zod';
import { isPresent } from '@/engine/base/collections';
import { LineamentError } from '@/engine/base/errors';
import { count } from '@/engine/base/prose';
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
      aggregations: z
        .object({
          totalSqlQueries: z.number().nullable(),
          uniqueUserCount: z.number().nullable(),
          fields: z.unknown(),
        })
        .nullable(),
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

/** Where a problem is placed that is not one entity's. */
export const WHOLE_SERVER = 'DataHub';

interface Options {
  /** If the query fails as a whole, as behind a gateway that passes no GraphQL, its aspects count as unreadable. */
  canGoWithout: boolean;
  report?(done: number): void;
}

/** Reads what DataHub keeps of some datasets as timeseries. */
export async function readDetails(
  client: DataHubClient,
  urns: readonly string[],
  context: ReadContext,
  { canGoWithout, report }: Options,
): Promise<void> {
  const ask = client.pager(DATASETS_PER_REQUEST);
  let done = 0;
  try {
    while (done < urns.length) {
      report?.(done);
      done += await ask((size) => readBatch(client, urns.slice(done, done + size), context));
    }
  } catch (error) {
    if (!canGoWithout || !(error instanceof LineamentError) || error.code === 'bad-token') throw error;
    for (const urn of urns.slice(done))
      for (const name of DETAIL_ASPECTS) context.store.markUnreadable(urn, name);
    context.onMalformed({
      where: WHOLE_SERVER,
      reason: `The last changes, usage and profiles of ${count(urns.length - done, 'dataset')} were not read. ${error.message}`,
    });
  }
}

/** Returns how many it read. */
async function readBatch(
  client: DataHubClient,
  urns: string[],
  { store, onMalformed }: ReadContext,
): Promise<number> {
  const options = { action: 'say how datasets changed and were used', canShrink: true };
  const { data, errors } = await client.query(
    DATASET_DETAILS,
    { urns, probe: urns[0] },
    replySchema,
    options,
  );
  const isProbeRefused =
    data.probe?.privileges?.canViewDatasetProfile === false ||
    errors.some(({ path }) => path?.[0] === 'probe');
  // A policy that hides the usage of only some datasets may hide their profiles too, and the probe would not tell.
  const isUneven = errors.length === 0 && data.entities.some((details) => details?.usageStats);
  for (const details of data.entities.filter(isPresent)) {
    if (!store.entities.has(details.urn)) continue;
    applyOperations(store, details);
    applyUsage(store, details);
    applyProfiles(store, details, isProbeRefused || (isUneven && !details.usageStats));
  }
  // One dataset's field can fail alone. What it would have said is then unknown, not absent.
  for (const { path: [, at, field] = [], message } of errors) {
    const [urn, aspect] = [urns[Number(at)], ASPECT_BY_FIELD.get(field)];
    if (!urn) continue;
    for (const name of aspect ? [aspect] : DETAIL_ASPECTS) store.markUnreadable(urn, name);
    onMalformed({ where: urn, reason: `DataHub could not give its ${field ?? 'details'}: ${message}` });
  }
  return urns.length;
}

/** The store keeps the last that changed data, as it does from an export. */
function applyOperations(store: ReadContext['store'], { urn, operations }: Details): void {
  for (const { customOperationType, ...operation } of operations?.toReversed() ?? [])
    store.upsert(urn, 'operation', { ...operation, ...(customOperationType && { customOperationType }) });
}

function applyUsage(store: ReadContext['store'], { urn, usageStats }: Details): void {
  const { totalSqlQueries, uniqueUserCount, fields } = usageStats?.aggregations ?? {};
  const days = (usageStats?.buckets ?? []).flatMap((day) => day?.bucket ?? []);
  const span = days.length > 0 ? Math.max(...days) - Math.min(...days) : 0;
  if (!usageStats) store.upsert(urn, 'monthUsage', { span, isHidden: true });
  else if (isPresent(totalSqlQueries) || (Array.isArray(fields) && fields.length > 0))
    store.upsert(urn, 'monthUsage', { totalSqlQueries, uniqueUserCount, fieldCounts: fields, span });
}

function applyProfiles(
  store: ReadContext['store'],
  { urn, datasetProfiles }: Details,
  mayBeHidden: boolean,
): void {
  for (const profile of datasetProfiles ?? []) store.upsert(urn, 'datasetProfile', profile);
  // Without the privilege the list is empty, which must not pass for a profile that was deleted.
  if (mayBeHidden && !datasetProfiles?.length) store.upsert(urn, 'datasetProfile', { isHidden: true });
}
