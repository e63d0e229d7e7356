import * as z from 'zod';
import { idOf } from '@/engine/catalog/aspects/urn';
import { isLive } from '@/engine/writeback/entity-view';
import { alone, call, defineKind, factSchema, mutation } from './kind';

const DEFAULT_SUBTYPE = 'Finding';
/** It is reached from its assets. By default each would also be listed in everybody's sidebar. */
const SETTINGS = { showInGlobalContext: false };

export const document = defineKind({
  schema: factSchema('document', {
    title: z.string(),
    text: z.string(),
    assets: z.array(z.string()),
    subtype: z.string().optional(),
  }),
  describe({ subtype }, want) {
    if (!want) return 'Remove the document';
    return subtype ? `Publish a ${subtype} document` : 'Publish a document with the proof';
  },
  body: ({ text }) => text,
  state: ({ entity, title }, view) =>
    alone(title, isLive(view, entity) && view.get(entity)?.documentInfo !== undefined),
  aspects({ title, text, assets, subtype = DEFAULT_SUBTYPE }, want, _view, stamp) {
    if (!want) return [['UPSERT', 'status', { removed: true }]];
    const relatedAssets = assets.map((asset) => ({ asset }));
    const info = { title, status: { state: 'PUBLISHED' }, contents: { text }, relatedAssets };
    return [
      ['CREATE', 'documentInfo', { ...info, created: stamp, lastModified: stamp }],
      ['CREATE', 'documentSettings', SETTINGS],
      ['UPSERT', 'subTypes', { typeNames: [subtype] }],
    ];
  },
  mutations: {
    createDocument: mutation('createDocument', 'CreateDocumentInput'),
    deleteDocument: 'mutation Lineament_deleteDocument($urn: String!) { deleteDocument(urn: $urn) }',
    setSoftDeleted: mutation('batchUpdateSoftDeleted', 'BatchUpdateSoftDeletedInput'),
  },
  need: ({ entity: urn }, want, view) => ({
    urn,
    anyOf: [want && view.get(urn)?.documentInfo ? 'DELETE_ENTITY' : 'MANAGE_DOCUMENTS'],
  }),
  request({ entity, title, text, assets, subtype = DEFAULT_SUBTYPE }, want, view) {
    if (!want) return { operation: 'deleteDocument', variables: { urn: entity } };
    if (view.get(entity)?.documentInfo) return call('setSoftDeleted', { urns: [entity], deleted: false });
    const input = { id: idOf(entity), title, contents: { text }, relatedAssets: assets };
    return call('createDocument', { ...input, subType: subtype, state: 'PUBLISHED', settings: SETTINGS });
  },
});
