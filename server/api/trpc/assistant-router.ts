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
import { inCatalog, procedure, router, rowId } from './trpc';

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
  model: procedure('read')
    .input(inCatalog)
    .query(({ ctx, input }) => getModel(ctx, input)),
  setModel: procedure('administer')
    .input(inCatalog.extend({ settings: modelSettingsSchema.nullable(), apiKey: text(4000).nullish() }))
    .mutation(({ ctx, input }) => saveModel(ctx, input)),
  advice: procedure('read')
    .input(inCatalog.extend({ topic }))
    .query(({ ctx, input }) => getAdvice(ctx, input)),
  ask: procedure('approve')
    .input(asking.extend({ topic }))
    .mutation(({ ctx, input, signal }) => askAdvice(ctx, input, signal)),
  triages: procedure('read')
    .input(inCatalog)
    .query(({ ctx, input }) => listTriages(ctx, input)),
  nominate: procedure('approve')
    .input(asking)
    .mutation(({ ctx, input, signal }) => nominate(ctx, input, signal)),
  measure: procedure('approve')
    .input(inCatalog.extend({ receiptId: rowId }))
    .mutation(({ ctx, input, signal }) => measureNomination(ctx, input, signal)),
  receipts: procedure('read')
    .input(
      inCatalog.extend({
        job: z.enum(JOBS).nullish(),
        outcome: z.enum(OUTCOMES).nullish(),
        cursor: rowId.nullish(),
      }),
    )
    .query(({ ctx, input }) => listReceipts(ctx, input)),
  redTeam: procedure('read').query(({ ctx }) => lastRedTeamReport(ctx.home)),
  runRedTeam: procedure('administer').mutation(({ ctx }) => runAndKeepRedTeam(ctx.home)),
});
