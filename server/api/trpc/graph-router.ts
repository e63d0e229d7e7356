import * as z from 'zod';
import { askGraph, getAsset, lightProof, traceLineage } from '@/server/core/graph/explore';
import { text } from '@/server/platform/input';
import { inCatalog, procedure, router } from './trpc';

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
  platform: chosen,
  owner: chosen,
});

export const graphRouter = router({
  search: procedure('read')
    .input(inCatalog.extend({ text: name }))
    .query(({ ctx, input }) => askGraph(ctx, input.catalogId, 'search', input.text)),
  lineage: procedure('read')
    .input(inCatalog.extend(lineageRequest))
    .query(({ ctx, input }) => traceLineage(ctx, input)),
  proof: procedure('read')
    .input(inCatalog.extend({ id: text(100) }))
    .query(({ ctx, input }) => lightProof(ctx, input)),
  asset: procedure('read')
    .input(inCatalog.extend({ urn: name }))
    .query(({ ctx, input }) => getAsset(ctx, input)),
  personalData: procedure('read')
    .input(registerFilter.extend({ cursor: z.int().nonnegative().nullish() }))
    .query(({ ctx, input: { catalogId, cursor, ...filter } }) =>
      askGraph(ctx, catalogId, 'register', { ...filter, cursor: cursor ?? 0 }),
    ),
  personalDataCsv: procedure('read')
    .input(registerFilter)
    .query(({ ctx, input: { catalogId, ...filter } }) => askGraph(ctx, catalogId, 'registerCsv', filter)),
});
