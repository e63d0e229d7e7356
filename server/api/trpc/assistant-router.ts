import * as z from 'zod';
import { modelSettingsSchema } from '@/engine/assistant/model-settings';
import { OUTCOMES } from '@/engine/assistant/receipt';
import { JOBS } from '@/engine/assistant/task';
import { proposedChangeSchema } from '@/engine/change/proposed-change';
import { askAdvice, getAdvice } from '@/server/assistant/advice';
import { measureNomination, nominate } from '@/server/assistant/nominations';
import { getModel, saveModel } from '@/server/assistant/stored-model';
import { listReceipts, listTriages } from '@/server/assistant/stored-receipts';
import { text } from '@/server/platform/input';
import { lastRedTeamReport, runAndKeepRedTeam } from '@/server/redteam/last-report';
import { inCatalog, mutation, noInput, query, router, rowId } from './trpc';

const topic = z.union([
  z.object({ job: z.enum(['explain', 'triage']), findingId: text(100) }),
  z.object({
    job: z.literal('explain'),
    subject: z.object({ asset: text(4000), column: text(1000).nullable() }),
    change: proposedChangeSchema,
  }),
]);
const asking = inCatalog.extend({ isFresh: z.boolean().optional() });

export const assistantRouter = router({
  model: query('read', inCatalog, getModel),
  setModel: mutation(
    'administer',
    inCatalog.extend({ settings: modelSettingsSchema.nullable(), apiKey: text(4000).nullish() }),
    saveModel,
  ),
  advice: query('read', inCatalog.extend({ topic }), getAdvice),
  ask: mutation('approve', asking.extend({ topic }), askAdvice),
  triages: query('read', inCatalog, listTriages),
  nominate: mutation('approve', asking, nominate),
  measure: mutation('approve', inCatalog.extend({ receiptId: rowId }), measureNomination),
  receipts: query(
    'read',
    inCatalog.extend({
      job: z.enum(JOBS).nullish(),
      outcome: z.enum(OUTCOMES).nullish(),
      cursor: rowId.nullish(),
    }),
    listReceipts,
  ),
  redTeam: query('read', noInput, (caller) => lastRedTeamReport(caller.home)),
  runRedTeam: mutation('administer', noInput, (caller) => runAndKeepRedTeam(caller.home)),
});
