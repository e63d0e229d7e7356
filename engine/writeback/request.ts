import { uniqueBy } from '@/engine/base/collections';
import { type Change, kindOf, type MutationName } from './change';
import type { EntityAspect, EntityView } from './entity-view';
import type { Call } from './kinds/kind';
import { layOver } from './overlay';
import { type ChangeRecord, recordsOf } from './records';

export type DataHubRequest = Call<MutationName> | { records: ChangeRecord[] };

export function requestFor(change: Change, view: EntityView, time: number): DataHubRequest {
  const request = kindOf(change.fact).request?.(change.fact, change.want, view) ?? 'aspects';
  if (request === 'aspects') return { records: recordsOf(change, view, time) };
  return request === 'whole-aspects' ? { records: asWholeAspects(change, view, time) } : request;
}

/** For an API that takes no patches. */
function asWholeAspects(change: Change, source: EntityView, time: number): ChangeRecord[] {
  const { view, records } = layOver(source, [{ id: 0, change, time }]);
  return uniqueBy(records, ({ aspectName }) => aspectName).map(({ entityType, entityUrn, aspectName }) => ({
    ...{ entityType, entityUrn, aspectName, changeType: 'UPSERT' },
    aspect: { json: view.get(entityUrn)?.[aspectName as EntityAspect] },
  }));
}
