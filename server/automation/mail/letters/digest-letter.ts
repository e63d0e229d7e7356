import { count, formatNumber } from '@/engine/base/prose';
import { type Skip, skip } from '@/server/automation/outcome';
import type { NoticeOf } from '@/server/core/outbox/notice';
import type { Db } from '@/server/platform/db/database';
import type { Prisma } from '@/server/platform/db/generated/client';
import { type Access, EARLIEST_FIRST, listMatching, OWNER_FOOTER } from './finding-list';
import type { Letter } from './letter';
import type { UnassignedList } from './unassigned-list';

const MEMBER_FOOTER = 'You get this digest only when findings that are assigned to you are due.';
const ADMIN_FOOTER =
  'You get this digest when findings that are assigned to you are due, and as an admin when overdue ones have no assignee.';

/** It covers every catalog that its reader has findings in. Only an admin's has `unassigned`. */
export async function digestLetter(
  db: Db,
  { dueBy }: NoticeOf<'digest'>,
  theirs: Prisma.FindingWhereInput,
  access: Access,
  unassigned?: UnassignedList,
): Promise<Letter | Skip> {
  const now = new Date();
  const due = { AND: [theirs, { dueAt: { lte: new Date(dueBy) } }] };
  const nobodys = unassigned?.total ?? 0;
  const namesCatalog =
    nobodys > 0 || (await db.finding.groupBy({ by: ['catalogId'], where: due })).length > 1;
  const overdue = await listMatching(db, { AND: [due, { dueAt: { lt: now } }] }, access, { namesCatalog });
  const soon = await listMatching(db, { AND: [due, { dueAt: { gte: now } }] }, access, {
    namesCatalog,
    orderBy: EARLIEST_FIRST,
  });
  const own = overdue.total + soon.total;
  if (own + nobodys === 0) return skip('Nothing is due any more.');
  const heading =
    own > 0
      ? headingOf(overdue.total, soon.total)
      : `${count(nobodys, 'overdue finding has', 'overdue findings have')} no assignee`;
  return {
    subject: heading,
    context: namesCatalog ? null : (overdue.catalogNames[0] ?? soon.catalogNames[0] ?? null),
    heading,
    paragraphs: [],
    lists: [
      { ...overdue, title: 'Overdue' },
      { ...soon, title: 'Due soon' },
      ...(unassigned ? [unassigned] : []),
    ].filter(({ total }) => total > 0),
    action:
      own > 0 && access?.consoleUrl
        ? { label: 'Open my findings', url: `${access.consoleUrl}/my-findings` }
        : null,
    footer: unassigned ? ADMIN_FOOTER : access ? MEMBER_FOOTER : OWNER_FOOTER,
  };
}

function headingOf(overdue: number, soon: number): string {
  const are = (amount: number): string => count(amount, 'finding is', 'findings are');
  if (overdue === 0) return `${are(soon)} due soon`;
  return `${are(overdue)} overdue${soon > 0 ? `, and ${formatNumber(soon)} due soon` : ''}`;
}
