import * as z from 'zod';
import { correctionSchema } from '@/engine/policy/pii-policy';
import { declareKey, getPolicy, previewPolicy, savePolicy, setClass } from '@/server/core/policy/edit-policy';
import { listPlaces } from '@/server/core/policy/list-places';
import { exportPolicy } from '@/server/core/policy/share-policy';
import { acceptSuggestion, declineSuggestion, listSuggestions } from '@/server/core/policy/suggestions';
import { text } from '@/server/platform/input';
import { importPolicy } from '@/server/writeback/import-policy';
import { inCatalog, mutation, query, router } from './trpc';

const withDraft = inCatalog.extend({ draft: z.unknown() });
const seenSuggestion = inCatalog.extend({ digest: text(100) });
const namedColumn = z.object({ asset: text(2000), column: text(500) });

export const policyRouter = router({
  get: query('read', inCatalog.partial(), getPolicy),
  places: query('read', inCatalog, listPlaces),
  preview: query('approve', withDraft, previewPolicy),
  save: mutation(
    'approve',
    withDraft.extend({ version: z.int().nonnegative(), reason: text(2000).nullish() }),
    savePolicy,
  ),
  setClass: mutation(
    'approve',
    inCatalog.extend({ ...correctionSchema.shape, reason: text(2000).trim().nullish() }),
    setClass,
  ),
  declareKey: mutation(
    'approve',
    inCatalog.extend({ column: namedColumn, references: namedColumn, reason: text(2000).trim().nullish() }),
    declareKey,
  ),
  suggestions: query('approve', inCatalog, listSuggestions),
  acceptSuggestion: mutation(
    'approve',
    seenSuggestion.extend({ reason: text(2000).trim().min(1, 'Give a reason.') }),
    acceptSuggestion,
  ),
  declineSuggestion: mutation('approve', seenSuggestion, declineSuggestion),
  export: query('read', inCatalog, exportPolicy),
  import: query(
    'approve',
    inCatalog.extend({ file: z.object({ name: text(255), text: z.string() }).nullish() }),
    importPolicy,
  ),
});
