import { entityTypeOf } from '@/engine/catalog/aspects/urn';
import { type Change, kindOf } from './change';
import type { EntityView } from './entity-view';
import type { AspectWrite } from './kinds/kind';

/** A metadata change proposal, as `datahub ingest` reads it from a file. */
export interface ChangeRecord {
  entityType: string;
  entityUrn: string;
  changeType: AspectWrite[0];
  aspectName: string;
  aspect: { json: unknown };
  headers?: Record<string, string>;
}

export function recordsOf({ fact, want }: Change, view: EntityView, time: number): ChangeRecord[] {
  const writes = kindOf(fact).aspects(fact, want, view, { time, actor: 'urn:li:corpuser:lineament' });
  return writes.map(([changeType, aspectName, json]) => ({
    entityType: entityTypeOf(fact.entity) ?? '',
    entityUrn: fact.entity,
    changeType,
    aspectName,
    aspect: { json },
    // With this header, DataHub skips the record where the aspect exists, and so keeps a person's description.
    ...(changeType === 'CREATE' && { headers: { 'If-None-Match': '*' } }),
  }));
}
