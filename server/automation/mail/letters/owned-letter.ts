import { count } from '@/engine/base/prose';
import { type Skip, skip } from '@/server/automation/outcome';
import type { NoticeOf } from '@/server/core/outbox/notice';
import type { Db } from '@/server/platform/db/database';
import type { Prisma } from '@/server/platform/db/generated/client';
import { listNamed, OWNER_FOOTER } from './finding-list';
import type { Letter } from './letter';

/** For an owner with no account, so it has no links, and says what to do. */
export async function ownedLetter(
  db: Db,
  { ids }: NoticeOf<'owned'>,
  owned: Prisma.FindingWhereInput,
): Promise<Letter | Skip> {
  const list = await listNamed(db, ids, owned, null);
  const [context] = list.catalogNames;
  if (context === undefined)
    return skip('The findings have been dealt with, or are no longer theirs to see.');
  const heading = `${count(list.total, 'finding')} in data that you own`;
  return {
    subject: `[${context}] ${heading}`,
    ...{ context, heading },
    paragraphs: [
      'Lineament checks how data flows between tables. Its last scan found something new or worse.',
    ],
    lists: [list],
    action: null,
    footer: OWNER_FOOTER,
  };
}
