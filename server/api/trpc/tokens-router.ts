import * as z from 'zod';
import { SCOPES } from '@/engine/base/permissions';
import { nameSchema } from '@/server/auth/schemas';
import { createToken, listTokens, revokeToken } from '@/server/auth/tokens/manage-tokens';
import { text } from '@/server/platform/input';
import { procedure, router } from './trpc';

const terms = z.object({
  name: nameSchema,
  scopes: z.array(z.enum(SCOPES)).min(1, 'Choose at least one scope.'),
  days: z.int().min(1).max(3650).nullable(),
});

export const tokensRouter = router({
  list: procedure('account').query(({ ctx }) => listTokens(ctx)),
  create: procedure('account')
    .input(terms)
    .mutation(({ ctx, input }) => createToken(ctx, input)),
  revoke: procedure('account')
    .input(z.object({ id: text(100) }))
    .mutation(({ ctx, input }) => revokeToken(ctx, input)),
});
