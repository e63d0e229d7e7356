import * as z from 'zod';
import { keyAspectOf } from '@/engine/catalog/aspects/key-aspect';
import { entityTypeOf } from '@/engine/catalog/aspects/urn';
import { isReadByScans } from '../changed-entities';
import { parseJson } from '../transport';

// An event carries its aspect, and a profile holds real cell values. So none of it leaves this file but names.

export type Topic = 'versioned' | 'timeseries';

export type FeedEvent =
  | { kind: 'change'; urn: string; isNew: boolean; runId: string | null; actor: string }
  | { kind: 'hard-delete'; urn: string }
  /** A timeseries value, or what a pipeline's run read. These stream in all day. */
  | { kind: 'report'; urn: string }
  | { kind: 'ingestion'; runId: string; isRunning: boolean };

const NO_RUN = 'no-run-id-provided';
const INGESTION = 'urn:li:dataHubExecutionRequest:';

/** Avro's JSON wraps an optional field in an object that names its type. */
function optional<Value>(value: z.ZodType<Value>): z.ZodType<Value | undefined> {
  return z
    .record(z.string(), value)
    .nullish()
    .transform((wrapper) => Object.values(wrapper ?? {})[0]);
}

const changeLogSchema = z.object({
  changeType: z.string(),
  entityUrn: optional(z.string()),
  aspectName: optional(z.string()),
  aspect: optional(z.object({ value: z.string() })).catch(undefined),
  systemMetadata: optional(z.object({ runId: optional(z.string()) })).catch(undefined),
  created: optional(z.object({ actor: z.string() })).catch(undefined),
});
const resultSchema = z.object({ status: z.string() });

/** No event for what scans do not read, and null if it does not say what has changed. */
export function decodeEvent(topic: Topic, text: string): FeedEvent[] | null {
  const log = changeLogSchema.safeParse(parseJson(text)).data;
  if (!log?.entityUrn) return null;
  const { entityUrn: urn, changeType } = log;
  const type = entityTypeOf(urn) ?? '';
  const aspectName = log.aspectName ?? keyAspectOf(type);
  if (urn.startsWith(INGESTION)) return ingestionOf(urn, aspectName, log.aspect?.value);

  // A hard delete is announced only as the loss of the entity's key.
  const isKey = aspectName === keyAspectOf(type);
  const isHardDelete = isKey && changeType === 'DELETE';
  if (!isReadByScans(type, aspectName)) return [];
  // Lineament's own record of a scan is a new run too, and must not set off another scan.
  if (type === 'dataProcessInstance') return isKey && !isHardDelete ? [] : [{ kind: 'report', urn }];
  if (topic === 'timeseries') return [{ kind: 'report', urn }];
  if (isHardDelete) return [{ kind: 'hard-delete', urn }];
  const runId = log.systemMetadata?.runId ?? NO_RUN;
  const actor = log.created?.actor ?? '';
  return [{ kind: 'change', urn, isNew: isKey, runId: runId === NO_RUN ? null : runId, actor }];
}

/** `datahub ingest` and the UI's ingestion both record their start and their result under the run's id. */
function ingestionOf(urn: string, aspectName: string, payload: string | undefined): FeedEvent[] {
  const runId = urn.slice(INGESTION.length);
  if (aspectName === 'dataHubExecutionRequestInput') return [{ kind: 'ingestion', runId, isRunning: true }];
  if (aspectName !== 'dataHubExecutionRequestResult') return [];
  const status = resultSchema.safeParse(parseJson(payload ?? '')).data?.status;
  return [{ kind: 'ingestion', runId, isRunning: status === 'RUNNING' }];
}
