import * as z from 'zod';
import { idOf } from '@/engine/catalog/aspects/urn';
import { ML_TYPES, RECORDABLE_TYPES } from '@/engine/writeback/entity-types';
import { alone, call, defineKind, factSchema, mutation, patch } from './kind';

const typeUrn = (type: string): string => `urn:li:entityType:datahub.${type}`;
const ML_TYPE_URNS = ML_TYPES.map(typeUrn);

const schema = factSchema('property-definition', {
  name: z.string(),
  text: z.string(),
  /** With it, a definition that cannot yet go on models and features is widened. */
  allowsMl: z.boolean().optional(),
});

export const propertyDefinition = defineKind({
  schema,
  isDefinition: true,
  key: ({ allowsMl }) => (allowsMl ? ['ml'] : []),
  describe: ({ name, allowsMl }) =>
    allowsMl ? `Define the property ${name} for models and features` : `Create the property ${name}`,
  state({ entity, name, allowsMl }, view) {
    const held = view.get(entity)?.propertyDefinition;
    const isWide = ML_TYPE_URNS.every((type) => held?.entityTypes?.includes(type));
    return alone(name, allowsMl ? isWide : held !== undefined);
  },
  aspects: (fact) => [
    ['CREATE', 'propertyDefinition', definitionOf(fact)],
    // Always, since the DataHub that ingests this may hold a narrower one than the source shows.
    ['PATCH', 'propertyDefinition', ML_TYPE_URNS.flatMap((type) => patch(['entityTypes', type], type))],
  ],
  mutations: {
    createProperty: mutation('createStructuredProperty', 'CreateStructuredPropertyInput', '{ urn }'),
    updateProperty: mutation('updateStructuredProperty', 'UpdateStructuredPropertyInput', '{ urn }'),
  },
  need: ({ entity: urn }) => ({ urn, anyOf: ['MANAGE_STRUCTURED_PROPERTIES'] }),
  request: (fact, _want, view) =>
    view.get(fact.entity)?.propertyDefinition
      ? call('updateProperty', { urn: fact.entity, newEntityTypes: ML_TYPE_URNS })
      : call('createProperty', { id: idOf(fact.entity), ...definitionOf(fact) }),
});

function definitionOf({ entity, name, text }: z.output<typeof schema>): object {
  return {
    qualifiedName: idOf(entity),
    displayName: name,
    description: text,
    valueType: 'urn:li:dataType:datahub.string',
    cardinality: 'MULTIPLE',
    entityTypes: RECORDABLE_TYPES.map(typeUrn),
  };
}
