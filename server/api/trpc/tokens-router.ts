import * as z from 'zod';
import { SCOPES } from '@/engine/base/permissions';
import { nameSchema } from '@/server/auth/schemas';
import { createToken, listTokens, revokeToken } from '@/server/auth/tokens/manage-tokens';
import { text } from '@/server/platform/input';
import { mutation, noInput, query, router } from './trpc';

const terms = z.object({
  name: nameSchema,
  scopes: z.array(z.enum(SCOPES)).min(1, 'Choose at least one scope.'),
  days: z.int().min(1).max(3650).nullable(),
});

export const tokensRouter = router({
  list: query('account', noInput, listTokens),
  create: mutation('account', terms, createToken),
  revoke: mutation('account', z.object({ id: text(100) }), revokeToken),
});
