import * as z from 'zod';
import { ROLES } from '@/engine/base/permissions';
import { invite, listInvitations, offerNewPassword, withdrawInvitation } from '@/server/auth/invitations';
import { listMembers, removeMember, setRole } from '@/server/auth/members';
import { emailSchema } from '@/server/auth/schemas';
import { listTeamEvents } from '@/server/core/audit/team-log';
import { text } from '@/server/platform/input';
import { procedure, router, rowId } from './trpc';

const one = z.object({ id: text(100) });
const role = z.enum(ROLES);

export const teamRouter = router({
  members: procedure('account').query(({ ctx }) => listMembers(ctx)),
  invitations: procedure('administer').query(({ ctx }) => listInvitations(ctx)),
  log: procedure('administer')
    .input(z.object({ cursor: rowId.nullish() }))
    .query(({ ctx, input }) => listTeamEvents(ctx, input)),
  invite: procedure('administer')
    .input(z.object({ email: emailSchema, role }))
    .mutation(({ ctx, input }) => invite(ctx, input)),
  resetPassword: procedure('administer')
    .input(one)
    .mutation(({ ctx, input }) => offerNewPassword(ctx, input)),
  withdraw: procedure('administer')
    .input(one)
    .mutation(({ ctx, input }) => withdrawInvitation(ctx, input)),
  setRole: procedure('administer')
    .input(one.extend({ role }))
    .mutation(({ ctx, input }) => setRole(ctx, input)),
  remove: procedure('administer')
    .input(one)
    .mutation(({ ctx, input }) => removeMember(ctx, input)),
});
