import { groupBy, isRecord, unique } from '@/engine/base/collections';
import { LineamentError } from '@/engine/base/errors';
import { keyAspectOf } from '@/engine/catalog/aspects/key-aspect';
import { entityTypeOf } from '@/engine/catalog/aspects/urn';
import { aspectsToRead, type Entity, entitySchema } from '@/engine/writeback/entity-view';
import { describeNeed } from '@/engine/writeback/privileges';
import { needOf, requestFor } from '@/engine/writeback/request';
import { batchesOf } from '@/server/platform/db/batches';
import type { Db } from '@/server/platform/db/database';
import type { DataHubClient, Server } from '@/server/sources/datahub/client';
import { askPrivileges } from '@/server/sources/datahub/granted-privileges';
import type { WriteTarget } from './write-target';

const URNS_PER_REQUEST = 200;
/** How DataHub answers a creation that is repeated, as after a lost reply. */
const CREATED_ALREADY = /already exists/i;

export function dataHubTarget(client: DataHubClient, db: Db): WriteTarget {
  return {
    traits: { isStrict: true, takesMlIncidents: takesMlIncidents(client.server) },

    // By URN, which reads the primary store. Searches and relationships trail it by seconds or minutes.
    async read(urns) {
      const view = new Map<string, Entity>();
      for (const [type, own] of groupBy(unique(urns), entityTypeOf)) {
        if (type === null) continue;
        const aspects = [keyAspectOf(type), ...aspectsToRead(own[0] ?? '')];
        for (const batch of batchesOf(own, URNS_PER_REQUEST)) {
          for (const entity of (await client.batchGet(type, batch, aspects)).filter(isRecord))
            view.set(String(entity.urn), parseEntity(entity));
        }
      }
      return view;
    },

    contractOf: (dataset) => client.contractOf(dataset),

    async missingPrivileges(changes, view) {
      const needs = new Map(changes.map((change) => [change, needOf(change, view)]));
      const isGranted = await askPrivileges(client, [...needs.values()]);
      const unmet = [...needs].filter(([, need]) => isGranted(need) === false);
      return new Map(unmet.map(([change, need]) => [change, describeNeed(need)]));
    },

    async send(change, view, announce) {
      const request = requestFor(change, view, Date.now());
      await db.$transaction((tx) => announce(tx, request));
      const privilege = describeNeed(needOf(change, view));
      if ('records' in request) return client.upsert(request.records, privilege);
      await client.mutate(request.operation, request.variables, privilege).catch((error: unknown) => {
        if (!(error instanceof LineamentError && CREATED_ALREADY.test(error.message))) throw error;
      });
    },
  };
}

/** From 1.7. A version that cannot be placed, as none of DataHub Cloud's can, is taken to refuse them. */
function takesMlIncidents(server: Server | null): boolean {
  if (!server || server.isCloud) return false;
  const [, major = 0, minor = 0] = /^v?(\d+)\.(\d+)/.exec(server.version ?? '')?.map(Number) ?? [];
  return major > 1 || (major === 1 && minor >= 7);
}

function parseEntity({ urn, ...envelopes }: Record<string, unknown>): Entity {
  const aspects: Record<string, unknown> = {};
  const versions: Record<string, string> = {};
  for (const [name, envelope] of Object.entries(envelopes)) {
    if (!isRecord(envelope)) continue;
    aspects[name] = envelope.value;
    const version = isRecord(envelope.systemMetadata) && envelope.systemMetadata.version;
    if (version) versions[name] = String(version);
  }
  const parsed = entitySchema.safeParse(aspects);
  if (parsed.success) return { ...parsed.data, versions };
  const [issue] = parsed.error.issues;
  throw new LineamentError('bad-input', `DataHub's ${issue?.path[0]?.toString()} of ${urn} cannot be read.`);
}
