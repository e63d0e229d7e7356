import * as z from 'zod';
import { toEdit } from '@/engine/writeback/privileges';
import { among, call, defineKind, factSchema, mutation, patch } from './kind';

export const link = defineKind({
  schema: factSchema('link', { url: z.string(), text: z.string() }),
  editsAnAsset: true,
  key: ({ url }) => [url],
  describe: (_fact, want) => `${want ? 'Add a' : 'Remove the'} link to the finding`,
  state({ entity, url, text }, view) {
    const links = view.get(entity)?.institutionalMemory?.elements ?? [];
    const urls = links.map((one) => one.url);
    return {
      ...among(urls, url),
      isHeldAsOurs: links.some((one) => one.url === url && one.description === text),
    };
  },
  aspects({ url, text }, want, _view, stamp) {
    const edit = patch(['elements', url, text], want && { url, description: text, createStamp: stamp });
    // DataHub merges all links that share a key, and one URL may stand under two labels.
    const arrayPrimaryKeys = { elements: ['url', 'description'] };
    return [['PATCH', 'institutionalMemory', { arrayPrimaryKeys, patch: edit }]];
  },
  mutations: {
    // `addLink` fails when it is repeated.
    upsertLink: mutation('upsertLink', 'UpsertLinkInput'),
    removeLink: mutation('removeLink', 'RemoveLinkInput'),
  },
  need: ({ entity }) => toEdit(entity, 'EDIT_ENTITY_DOC_LINKS'),
  request: ({ entity, url, text }, want) =>
    call(want ? 'upsertLink' : 'removeLink', { resourceUrn: entity, linkUrl: url, label: text }),
});
