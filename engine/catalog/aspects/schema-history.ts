import * as z from 'zod';
import { DAY } from '@/engine/base/duration';
import type { Aspect } from './schemas';
import type { AspectStore } from './store';
import { plausibleTime } from './times';

export type SchemaVersion = Aspect<'schemaHistory'>['versions'][number];

/** How many versions of an aspect DataHub retains by default. */
export const RETAINED_VERSIONS = 20;
/** A change is news for this long. An older one matters only while something still names the column. */
export const RECENT = 30 * DAY;

const auditStamp = z.object({ time: z.number(), actor: z.string() }).nullish().catch(null);
const stampedSchema = z.object({
  auditStamp,
  systemMetadata: z.object({ version: z.coerce.number().int().positive(), aspectModified: auditStamp }),
});

/** The version of an aspect, and who wrote it when, if its record or OpenAPI envelope says. */
export function versionOf(holder: unknown): SchemaVersion | null {
  const stamped = stampedSchema.safeParse(holder).data;
  if (!stamped) return null;
  // Only OpenAPI gives the audit stamp. `lastObserved` will not do, since writing an equal value renews it.
  const stamp = stamped.auditStamp ?? stamped.systemMetadata.aspectModified;
  return {
    version: stamped.systemMetadata.version,
    at: plausibleTime(stamp?.time),
    by: stamp?.actor ?? null,
  };
}

/**
 * Notes the version of the schema that has just replaced `former`. An export of every version lists them in
 * order. A schema that is only restated, with no higher version, is no history.
 */
export function noteSchemaVersion(
  store: AspectStore,
  urn: string,
  former: Aspect<'schemaMetadata'> | undefined,
  holder: { systemMetadata?: unknown },
): void {
  const current = holder.systemMetadata ? versionOf(holder) : null;
  if (!current || current.version === 1) {
    if (former) store.removeAspect(urn, 'schemaHistory');
    return;
  }
  const [last = { version: 1 }, ...older] = store.get(urn).schemaHistory?.versions ?? [];
  const earlier = [{ ...last, fields: former?.fields }, ...older].filter(
    ({ version, fields }) => fields && version < current.version,
  );
  // DataHub's own user leaves `aspectModified` as the version before had it. See SystemMetadataUtils.
  const stamped = current.at === earlier[0]?.at ? { ...current, at: null, by: null } : current;
  store.touch(urn).schemaHistory = { versions: [stamped, ...earlier].slice(0, RETAINED_VERSIONS) };
}

/** Whether the versions show every change since `time`. They are the newest first. */
export function reachesBackTo(versions: readonly SchemaVersion[], time: number): boolean {
  const oldest = versions.at(-1);
  return oldest !== undefined && (oldest.version === 1 || (oldest.at ?? Infinity) <= time);
}
