import { decodePart, entityTypeOf, factsOf, parseFieldUrn, partsOf } from '@/engine/catalog/aspects/urn';

/** A declaration's model, column or feature, as people name it. What is no URN is already so. */
export function nameReference(reference: string): string {
  const field = parseFieldUrn(reference);
  if (field) return `${nameReference(field.parent)}.${field.path}`;
  const type = entityTypeOf(reference);
  if (type === null) return reference;
  return type === 'mlFeature' ? partsOf(reference).map(decodePart).join('.') : factsOf(reference).name;
}
