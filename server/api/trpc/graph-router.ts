import * as z from 'zod';
import { askGraph, getAsset, lightProof, traceLineage } from '@/server/core/graph/explore';
import { mapEstate } from '@/server/core/graph/map-estate';
import { text } from '@/server/platform/input';
import { inCatalog, query, router } from './trpc';

const name = z.string().max(4000);
const direction = z.enum(['upstream', 'downstream']);
const lineageRequest = {
  focus: z.object({ asset: name, column: name.nullable() }),
  direction: direction.nullable().default(null),
  expand: z
    .array(z.object({ asset: name, direction }))
    .max(500)
    .default([]),
  showUnconfirmed: z.boolean().default(false),
};

const chosen = z.array(name).max(200).default([]);
const registerFilter = inCatalog.extend({
  search: name.default(''),
  class: chosen,
  evidence: chosen,
  label: chosen,
  use: chosen,
  platform: chosen,
  owner: chosen,
});

export const graphRouter = router({
  search: query('read', inCatalog.extend({ text: name }), (caller, input) =>
    askGraph(caller, input.catalogId, 'search', input.text),
  ),
  estate: query('read', inCatalog, mapEstate),
  lineage: query('read', inCatalog.extend(lineageRequest), traceLineage),
  proof: query('read', inCatalog.extend({ id: text(100) }), lightProof),
  asset: query('read', inCatalog.extend({ urn: name }), getAsset),
  personalData: query(
    'read',
    registerFilter.extend({ cursor: z.int().nonnegative().nullish() }),
    (caller, { catalogId, cursor, ...filter }) =>
      askGraph(caller, catalogId, 'register', { ...filter, cursor: cursor ?? 0 }),
  ),
  personalDataCsv: query('read', registerFilter, (caller, { catalogId, ...filter }) =>
    askGraph(caller, catalogId, 'registerCsv', filter),
  ),
});
