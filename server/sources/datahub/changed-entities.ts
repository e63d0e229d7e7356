import { groupBy } from '@/engine/base/collections';
import { formatNumber } from '@/engine/base/prose';
import { keyAspectOf } from '@/engine/catalog/aspects/key-aspect';
import { entityTypeOf } from '@/engine/catalog/aspects/urn';
import { everyUrnOf } from '@/engine/catalog/damage';
import type { ReadContext, Source } from '../source';
import { type Connection, DataHubClient } from './client';
import { applyEntities, readTrainingRuns, SCROLLS, trainingRunsIn } from './datahub-source';
import { DETAIL_ASPECTS, readDetails } from './dataset-details';

const RUN = 'dataProcessInstance';
const URNS_PER_REQUEST = 500;

const SCROLLED_ASPECTS = new Map(
  SCROLLS.flatMap(({ entities, aspects }) =>
    entities.map((type): [string, string[]] => [type, [keyAspectOf(type), ...aspects]]),
  ),
);

/** Whether a whole scan would see a change of this aspect. */
export function isReadByScans(entityType: string, aspectName: string): boolean {
  if (entityType === RUN) return aspectName === keyAspectOf(RUN) || aspectName === 'dataProcessInstanceInput';
  if (entityType === 'dataset' && DETAIL_ASPECTS.some((name) => name === aspectName)) return true;
  return SCROLLED_ASPECTS.get(entityType)?.includes(aspectName) ?? false;
}

/** Reads some entities again, into a store that holds an earlier reading, and leaves it as a whole scan would. */
export function changedEntitiesSource(connection: Connection, urns: readonly string[]): Source {
  return {
    name: connection.url,
    async read(context) {
      const client = await DataHubClient.connect(connection);
      const runsBefore = trainingRunsIn(context.store);
      // A failure that is new is left to fail, so that these changes are read again soon.
      const canGoWithout = [...context.store.unreadable.values()].some((names) =>
        DETAIL_ASPECTS.every((name) => names.has(name)),
      );
      await readAgain(client, urns, context);
      const datasets = urns.filter(
        (urn) => entityTypeOf(urn) === 'dataset' && context.store.entities.has(urn),
      );
      await readDetails(client, datasets, context, { canGoWithout });

      const [changed, runs] = [new Set(urns), trainingRunsIn(context.store)];
      const due = [...runs].filter((urn) => changed.has(urn) || !runsBefore.has(urn));
      for (const urn of [...due, ...[...runsBefore].filter((run) => !runs.has(run))])
        context.store.removeEntity(urn);
      await readTrainingRuns(client, due, context);
    },
  };
}

async function readAgain(
  client: DataHubClient,
  urns: readonly string[],
  context: ReadContext,
): Promise<void> {
  let done = 0;
  for (const [type, own] of groupBy(urns, (urn) => entityTypeOf(urn) ?? '')) {
    if (context.store.unreadable.has(everyUrnOf(type))) continue;
    const aspects = SCROLLED_ASPECTS.get(type);
    for (let start = 0; aspects && start < own.length; start += URNS_PER_REQUEST) {
      const label = `Reading what has changed (${formatNumber(done)} of ${formatNumber(urns.length)})`;
      context.onProgress({ label, fraction: done / urns.length });
      const batch = own.slice(start, start + URNS_PER_REQUEST);
      const entities = await client.batchGet(type, batch, aspects);
      // One that has been deleted is left out of the reply.
      for (const urn of batch) context.store.removeEntity(urn);
      applyEntities(entities, context);
      done += batch.length;
    }
  }
}
