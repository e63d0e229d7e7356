import { entityTypeOf } from '@/engine/catalog/aspects/urn';

export const ML_TYPES: readonly string[] = ['mlModel', 'mlFeature'];

/** The types of entity on which a finding can be recorded. */
export const RECORDABLE_TYPES: readonly string[] = ['dataset', 'chart', 'dashboard', 'dataJob', ...ML_TYPES];

export function isMlEntity(urn: string): boolean {
  return ML_TYPES.includes(entityTypeOf(urn) ?? '');
}
