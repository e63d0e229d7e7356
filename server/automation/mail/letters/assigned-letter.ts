import { count } from '@/engine/base/prose';
import { type Skip, skip } from '@/server/automation/outcome';
import type { NoticeOf } from '@/server/core/outbox/notice';
import type { Db } from '@/server/platform/db/database';
import { listNamed } from './finding-list';
import { type Letter, withoutAddress } from './letter';

const ROUTING = "Lineament assigns findings to the owners of their assets, and by the policy's rules.";

export async function assignedLetter(
  db: Db,
  { by, cause, ids }: NoticeOf<'assigned'>,
  holder: { catalogId: string; assigneeId: string },
  consoleUrl: string | null,
): Promise<Letter | Skip> {
  const list = await listNamed(db, ids, holder, { consoleUrl });
  const [[first], [context]] = [list.items, list.catalogNames];
  if (!first || context === undefined) return skip('The findings have been dealt with, or handed on.');
  const what = list.total === 1 ? 'a finding' : count(list.total, 'finding');
  const heading = by ? `${withoutAddress(by)} assigned you ${what}` : `You have ${what} to look at`;
  const action =
    list.total === 1
      ? first.url && { label: 'Open the finding', url: first.url }
      : consoleUrl && { label: 'Open my findings', url: `${consoleUrl}/my-findings` };
  return {
    subject: `[${context}] ${list.total === 1 ? `Assigned to you: ${first.title}` : heading}`,
    ...{ context, heading },
    paragraphs: by ? [] : [...(cause ? [`${cause}, so their findings were handed on.`] : []), ROUTING],
    lists: [list],
    action: action || null,
    footer: 'You get this because findings were assigned to you.',
  };
}
