import * as z from 'zod';
import { idOf } from '@/engine/catalog/aspects/urn';
import { alone, call, defineKind, factSchema, mutation } from './kind';

export const tagDefinition = defineKind({
  schema: factSchema('tag-definition', { name: z.string(), text: z.string() }),
  isDefinition: true,
  describe: ({ name }) => `Create the tag ${name}`,
  state: ({ entity, name }, view) => alone(name, view.has(entity)),
  aspects: ({ name, text }) => [['CREATE', 'tagProperties', { name, description: text }]],
  mutations: { createTag: mutation('createTag', 'CreateTagInput') },
  need: ({ entity: urn }) => ({ urn, anyOf: ['CREATE_TAGS', 'MANAGE_TAGS'] }),
  // Without `id` the tag's URN would be a UUID.
  request: ({ entity, name, text }) => call('createTag', { id: idOf(entity), name, description: text }),
});
