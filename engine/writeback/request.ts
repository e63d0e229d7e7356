import { uniqueBy } from '@/engine/base/collections';
import { type Change, kindOf, type MutationName } from './change';
import { aspectsToRead, type EntityAspect, type EntityView } from './entity-view';
import type { Call } from './kinds/kind';
import { layOver } from './overlay';
import { type Need, toReplaceAspects } from './privileges';
import { type ChangeRecord, recordsOf } from './records';

export type DataHubRequest = Call<MutationName> | { records: ChangeRecord[] };

export function requestFor(change: Change, view: EntityView, time: number): DataHubRequest {
  const request = kindOf(change.fact).request?.(change.fact, change.want, view) ?? 'aspects';
  if (typeof request !== 'string') return request;
  const records = request === 'aspects' ? recordsOf(change, view, time) : asWholeAspects(change, view, time);
  return { records: records.map((record) => ifUnchanged(record, view)) };
}

export function needOf({ fact, want }: Change, view: EntityView): Need {
  const kind = kindOf(fact);
  const isMutation = typeof kind.request?.(fact, want, view) === 'object';
  return (
    (isMutation && kind.need?.(fact, want, view)) || toReplaceAspects(fact.entity, !view.has(fact.entity))
  );
}

/** An aspect that was read is replaced only if nobody has written it since. */
function ifUnchanged(record: ChangeRecord, view: EntityView): ChangeRecord {
  const name = record.aspectName as EntityAspect;
  // A timeseries has no versions, and a new value replaces nothing.
  if (name === 'assertionRunEvent' || !aspectsToRead(record.entityUrn).includes(name)) return record;
  const entity = view.get(record.entityUrn);
  // DataHub counts an absent aspect as -1, and one from before it kept versions as 1.
  const version = entity?.[name] ? (entity.versions?.[name] ?? '1') : '-1';
  return { ...record, headers: { 'If-Version-Match': version } };
}

/** For an API that takes no patches. */
function asWholeAspects(change: Change, source: EntityView, time: number): ChangeRecord[] {
  const { view, records } = layOver(source, [{ id: 0, change, time }]);
  return uniqueBy(records, ({ aspectName }) => aspectName).map(({ entityType, entityUrn, aspectName }) => ({
    ...{ entityType, entityUrn, aspectName, changeType: 'UPSERT' },
    aspect: { json: view.get(entityUrn)?.[aspectName as EntityAspect] },
  }));
}
