import * as z from 'zod';
import { ROLES } from '@/engine/base/permissions';
import { TEAM_TRAIL } from '@/engine/reports/audit-labels';
import { invite, listInvitations, offerNewPassword, withdrawInvitation } from '@/server/auth/invitations';
import { listMembers, removeMember, setRole } from '@/server/auth/members';
import { emailSchema } from '@/server/auth/schemas';
import { stopMailTo } from '@/server/automation/mail/stop-mail';
import { listAudit } from '@/server/core/audit/list-audit';
import { text } from '@/server/platform/input';
import { mutation, noInput, query, router, rowId } from './trpc';

const one = z.object({ id: text(100) });
const role = z.enum(ROLES);

export const teamRouter = router({
  members: query('account', noInput, listMembers),
  invitations: query('administer', noInput, listInvitations),
  log: query('administer', z.object({ cursor: rowId.nullish() }), (caller, { cursor }) =>
    listAudit(caller, { catalogId: TEAM_TRAIL, search: '', cursor }),
  ),
  invite: mutation('administer', z.object({ email: emailSchema, role }), invite),
  resetPassword: mutation('administer', one, offerNewPassword),
  withdraw: mutation('administer', one, withdrawInvitation),
  setRole: mutation('administer', one.extend({ role }), setRole),
  remove: mutation('administer', one, (caller, input) => removeMember(caller, input, stopMailTo)),
});
