import { digestOf } from '@/engine/base/digest';
import { isMet, keyOf, urnsToRead } from '@/engine/writeback/change';
import type { EntityView } from '@/engine/writeback/entity-view';
import { layOver, withoutUnusedDefinitions } from '@/engine/writeback/overlay';
import type { Caller, Services } from '@/server/core/caller';
import { localChanges } from '@/server/core/catalogs/local-changes';
import { askGraph, snapshotOf } from '@/server/core/graph/explore';
import { asJson } from '@/server/platform/db/storable';
import type { WriteTarget } from './write-target';

async function sourceOf(services: Services, catalogId: string, urns: readonly string[]): Promise<EntityView> {
  const snapshotId = await snapshotOf(services, catalogId);
  return services.graph.ask(snapshotId, 'entities', urns).catch(async (error: unknown) => {
    // A scan that has just finished removes the snapshot before it.
    if ((await snapshotOf(services, catalogId)) === snapshotId) throw error;
    return sourceOf(services, catalogId, urns);
  });
}

export function localTarget(services: Services, catalogId: string): WriteTarget {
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
    async send(change, _view, announce) {
      const { fact } = change;
      const urns = urnsToRead(change);
      const source = await sourceOf(services, catalogId, urns);
      const key = digestOf(keyOf(change));
      await db.$transaction(async (tx) => {
        await announce(tx, { kept: 'locally' });
        // An undo needs no record of its own where dropping the first one is enough.
        await tx.localChange.deleteMany({ where: { catalogId, key } });
        const { view } = layOver(source, await localChanges(tx, catalogId, urns));
        // A resolved incident stays, to close the one that an earlier export raised.
        if (isMet(change, view) && !('resolution' in fact)) return;
        await tx.localChange.create({
          data: { catalogId, key, entity: fact.entity, change: asJson(change) },
        });
      });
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
