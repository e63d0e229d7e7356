import { groupBy } from '@/engine/base/collections';
import { isKnownEntityType, keyAspectOf } from '@/engine/catalog/aspects/key-aspect';
import { ASPECT_NAMES } from '@/engine/catalog/aspects/schemas';
import { entityTypeOf } from '@/engine/catalog/aspects/urn';
import type { Source } from '../source';
import { type Connection, DataHubClient } from './client';
import { applyEntities } from './datahub-source';

/** Reads some entities again, into a store that holds an earlier reading of the same DataHub. */
export function changedEntitiesSource(connection: Connection, urns: readonly string[]): Source {
  return {
    name: connection.url,
    async read(context) {
      const client = await DataHubClient.connect(connection);
      for (const [type, own] of groupBy(urns, (urn) => entityTypeOf(urn) ?? '')) {
        if (!isKnownEntityType(type)) continue;
        const entities = await client.batchGet(type, own, [keyAspectOf(type), ...ASPECT_NAMES]);
        for (const urn of own) context.store.removeEntity(urn);
        applyEntities(entities, context);
      }
    },
  };
}
