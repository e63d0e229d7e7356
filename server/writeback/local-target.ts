import type { EntityView } from '@/engine/writeback/entity-view';
import { layOver, withoutUnusedDefinitions } from '@/engine/writeback/overlay';
import type { Caller, Services } from '@/server/core/caller';
import { localChanges } from '@/server/core/catalogs/local-changes';
import { askGraph, snapshotOf } from '@/server/core/graph/explore';
import type { Target } from './write-target';

export async function sourceOf(
  services: Services,
  catalogId: string,
  urns: readonly string[],
): Promise<EntityView> {
  const snapshotId = await snapshotOf(services, catalogId);
  return services.graph.ask(snapshotId, 'entities', urns).catch(async (error: unknown) => {
    // A scan that has just finished removes the snapshot before it.
    if ((await snapshotOf(services, catalogId)) === snapshotId) throw error;
    return sourceOf(services, catalogId, urns);
  });
}

export function localTarget(services: Services, catalogId: string): Target {
  const { db } = services;
  return {
    // Its export may be ingested by any version of DataHub.
    traits: { isStrict: false, takesMlIncidents: false },
    async read(urns) {
      return layOver(await sourceOf(services, catalogId, urns), await localChanges(db, catalogId, urns)).view;
    },
    async contractOf(dataset) {
      return askGraph(services, catalogId, 'dataContractOf', dataset);
    },
  };
}

/** The approved changes, as a file for `datahub ingest`. */
export async function exportLocalChanges(
  caller: Caller,
  { catalogId }: { catalogId: string },
): Promise<string> {
  const changes = withoutUnusedDefinitions(await localChanges(caller.db, catalogId));
  const source = await sourceOf(
    caller,
    catalogId,
    changes.map(({ change }) => change.fact.entity),
  );
  return `${JSON.stringify(layOver(source, changes).records, null, 2)}\n`;
}
