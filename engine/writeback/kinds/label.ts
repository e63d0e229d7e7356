import * as z from 'zod';
import { unique } from '@/engine/base/collections';
import { labelSpots, labelsWrittenAt, urnsOfSpots } from '@/engine/writeback/label-spots';
import { toEdit } from '@/engine/writeback/privileges';
import { among, call, defineKind, factSchema, mutation, patch } from './kind';

export const isTag = (label: string): boolean => label.startsWith('urn:li:tag:');

export const label = defineKind({
  schema: factSchema('label', {
    /** The column's exact field path, or null for the entity itself. */
    path: z.string().nullable(),
    label: z.string(),
    name: z.string(),
    /** Other URNs of the asset, on which the label counts too. Null means this exact spot alone. */
    aliases: z.array(z.string()).nullable(),
  }),
  editsAnAsset: true,
  key: ({ path, label }) => [path, label],
  describe: ({ label, name }, want) =>
    `${want ? 'Add' : 'Remove'} the ${isTag(label) ? 'tag' : 'term'} ${name}`,
  definition: ({ label }) => label,
  reference: ({ label }) => (isTag(label) ? null : label),
  reads: ({ entity, aliases, path }) => urnsOfSpots([entity, ...(aliases ?? [])], path),
  state({ entity, aliases, path, label }, view) {
    const written = labelsWrittenAt(view, entity, path);
    const spots = aliases ? labelSpots(view, [entity, ...aliases], path) : [];
    const neighbours = unique([...spots.flatMap(({ labels }) => labels), ...written]);
    return { ...among(neighbours, label), isHeldAsOurs: written.includes(label) };
  },
  place(fact, want, { urns }, view) {
    if (want) return null;
    // A label may sit in several spots and on several aliases, and must leave them all.
    const spots = labelSpots(view, urns, fact.path).filter(({ labels }) => labels.includes(fact.label));
    if (spots.some(({ isIngested }) => isIngested))
      return 'Ingestion sets this label with the schema, so it must be removed at its source.';
    return spots.map(({ entity, path }) => ({ ...fact, entity, path, aliases: null }));
  },
  aspects({ path, label }, want) {
    const [aspect, list, value] = isTag(label)
      ? ['globalTags', 'tags', { tag: label }]
      : ['glossaryTerms', 'terms', { urn: label }];
    if (path === null) return [['PATCH', aspect, patch([list, label], want && value)]];
    const column = ['editableSchemaFieldInfo', path];
    // For a column with no entry yet, DataHub 1.5 and 1.6.0 would build one without its key, and refuse it.
    const edits = [
      ...patch([...column, 'fieldPath'], path),
      ...patch([...column, aspect, list, label], want && value),
    ];
    return [['PATCH', 'editableSchemaMetadata', edits]];
  },
  mutations: {
    addTags: mutation('addTags', 'AddTagsInput'),
    removeTag: mutation('removeTag', 'TagAssociationInput'),
    addTerms: mutation('addTerms', 'AddTermsInput'),
    removeTerm: mutation('removeTerm', 'TermAssociationInput'),
  },
  need({ entity, path, label }) {
    if (isTag(label)) return toEdit(entity, path === null ? 'EDIT_ENTITY_TAGS' : 'EDIT_DATASET_COL_TAGS');
    return toEdit(entity, path === null ? 'EDIT_ENTITY_GLOSSARY_TERMS' : 'EDIT_DATASET_COL_GLOSSARY_TERMS');
  },
  request({ entity, path, label }, want, view) {
    const fields = view.get(entity)?.schemaMetadata?.fields;
    const isGone = path !== null && fields?.every(({ fieldPath }) => fieldPath !== path);
    // The mutations refuse a column that has left the schema, though its labels stay behind.
    if (isGone && !want) return 'whole-aspects';
    // One call for each column: over several columns of a dataset, `batchAddTags` keeps only the last.
    const column = path !== null && { subResourceType: 'DATASET_FIELD', subResource: path };
    const at = { resourceUrn: entity, ...column };
    if (isTag(label))
      return want
        ? call('addTags', { ...at, tagUrns: [label] })
        : call('removeTag', { ...at, tagUrn: label });
    return want
      ? call('addTerms', { ...at, termUrns: [label] })
      : call('removeTerm', { ...at, termUrn: label });
  },
});
