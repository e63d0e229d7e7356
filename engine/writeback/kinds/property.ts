import * as z from 'zod';
import { isPresent } from '@/engine/base/collections';
import { valueOfPrimitive } from '@/engine/catalog/aspects/schemas';
import type { EntityView } from '@/engine/writeback/entity-view';
import { toEdit } from '@/engine/writeback/privileges';
import { among, call, defineKind, factSchema, mutation, patch } from './kind';

/** One value of a structured property, beside any others. */
const schema = factSchema('property', {
  property: z.string(),
  name: z.string(),
  value: z.string(),
  /** For a status, which has one value at a time. An `initial` one gives way to any that is there. */
  status: z.enum(['initial', 'latest']).optional(),
});

export const property = defineKind({
  schema,
  editsAnAsset: true,
  key: ({ property, status, value }) => [property, status ? null : value],
  describe({ name, status, value }, want) {
    if (status === 'initial' && want) return `Keep the property ${name} up to date`;
    if (status) return want ? `Set ${name} to ${value}` : `Clear ${name}`;
    return `${want ? 'Add' : 'Remove'} a value of the property ${name}`;
  },
  definition: ({ property }) => property,
  state(fact, view) {
    const values = valuesOf(fact, view);
    const state = among(values, fact.value);
    if (!fact.status) return state;
    const isSet = values.length > 0;
    const isHeld = fact.status === 'initial' ? isSet : state.isHeld;
    return { ...state, displaces: values, isHeld, isHeldAsOurs: isSet };
  },
  aspects(fact, want, view) {
    const values = valuesAfter(fact, want, view).map((value) => ({ string: value }));
    const assignment = values.length > 0 && { propertyUrn: fact.property, values };
    return [['PATCH', 'structuredProperties', patch(['properties', fact.property], assignment)]];
  },
  mutations: {
    upsertProperties: mutation(
      'upsertStructuredProperties',
      'UpsertStructuredPropertiesInput',
      '{ __typename }',
    ),
    removeProperties: mutation(
      'removeStructuredProperties',
      'RemoveStructuredPropertiesInput',
      '{ __typename }',
    ),
  },
  need: ({ entity }) => toEdit(entity, 'EDIT_ENTITY_PROPERTIES'),
  request(fact, want, view) {
    const values = valuesAfter(fact, want, view).map((stringValue) => ({ stringValue }));
    if (values.length === 0)
      return call('removeProperties', { assetUrn: fact.entity, structuredPropertyUrns: [fact.property] });
    const structuredPropertyInputParams = [{ structuredPropertyUrn: fact.property, values }];
    return call('upsertProperties', { assetUrn: fact.entity, structuredPropertyInputParams });
  },
});

function valuesOf({ entity, property }: z.output<typeof schema>, view: EntityView): string[] {
  return (view.get(entity)?.structuredProperties?.properties ?? [])
    .filter(({ propertyUrn }) => propertyUrn === property)
    .flatMap(({ values }) => (values ?? []).map(valueOfPrimitive))
    .filter(isPresent)
    .map(String);
}

/** A write replaces all the values, so it must carry the others. */
function valuesAfter(fact: z.output<typeof schema>, want: boolean, view: EntityView): string[] {
  const others = fact.status ? [] : valuesOf(fact, view).filter((value) => value !== fact.value);
  return want ? [...others, fact.value] : others;
}
